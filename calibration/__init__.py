"""Ranking, calibration, the queue and the evidence for stopping, as plain Python on arrays."""
