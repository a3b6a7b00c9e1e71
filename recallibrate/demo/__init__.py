"""A small review in which every study, author and journal is invented."""
