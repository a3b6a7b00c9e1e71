"""Records that are the same paper: merging them, and taking a merge back."""
