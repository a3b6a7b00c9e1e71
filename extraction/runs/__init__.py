"""Extraction as a job, by the table reader alone or with an LLM."""
