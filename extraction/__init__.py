"""From included trials to verified numbers and a meta-analysis."""
