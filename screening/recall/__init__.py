"""The recall target, the evidence for it, and finishing the stage."""
