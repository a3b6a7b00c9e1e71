"""Searching, reading and exporting a project's records."""
