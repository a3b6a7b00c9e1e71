"""How far the AI's ratings can be trusted, and which of them people read."""
