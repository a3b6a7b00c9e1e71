"""Trying the criteria on a random sample before a full run."""
