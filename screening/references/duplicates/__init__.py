"""Finding the records that are the same paper."""
