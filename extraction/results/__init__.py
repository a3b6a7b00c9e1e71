"""Each study's numbers for an outcome: what was proposed, what people entered, and what stands."""
