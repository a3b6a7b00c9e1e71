"""LLM endpoints and the runs that score records with them."""
