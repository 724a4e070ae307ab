"""From a class to the shelf: call numbers, labels and lists."""
