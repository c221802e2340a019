"""One round at a time, card by card: what `play` and `replay` drive."""
