"""Reference files on their way into a project."""
