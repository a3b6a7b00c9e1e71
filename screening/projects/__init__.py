"""Projects, their criteria and their members."""
