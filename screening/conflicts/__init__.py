"""Records on which the votes differ, and the rulings that settle them."""
