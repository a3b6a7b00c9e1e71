"""What faults do to a running site."""
