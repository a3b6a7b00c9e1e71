"""Serving records to reviewers and saving what they decide."""
