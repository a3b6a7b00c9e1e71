"""The full-text stage: files, reading them, and the studies that they report."""
