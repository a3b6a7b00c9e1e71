"""Speed, side by side with ASReview."""
