"""A trial's numbers for one outcome: read, checked against the document, and traced to where they are printed."""
