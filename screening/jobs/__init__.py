"""Background work. A job is a database row; a message only carries its id."""
