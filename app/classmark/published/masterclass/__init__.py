"""MaSTerClass: case-based classification of terms."""
