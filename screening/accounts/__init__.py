"""Signing in, passwords, and the site admin's page of people."""
