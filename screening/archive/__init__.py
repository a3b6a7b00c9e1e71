"""A whole project as one file, which another site imports."""
