"""A whole site in one file, which restores to either database."""
