"""The comparisons and outcomes that a lead defines."""
