"""Reference files in and out, as plain Python."""
