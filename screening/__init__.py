"""Projects, their records and the decisions made on them."""
