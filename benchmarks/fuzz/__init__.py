"""Feeding the parsers damaged and hostile input."""
