"""The audit trail: every change and decision, in order."""
