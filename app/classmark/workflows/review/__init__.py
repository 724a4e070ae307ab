"""Working the queue: suggestions, decisions and bulk acceptance."""
