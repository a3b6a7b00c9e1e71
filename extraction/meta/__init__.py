"""Meta-analysis and its figures, in plain Python. `analysis.analyse` is the way in."""
