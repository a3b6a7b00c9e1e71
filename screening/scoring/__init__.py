"""The built-in model's jobs, and the fit they leave behind."""
