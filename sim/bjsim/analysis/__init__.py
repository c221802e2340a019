"""The questions users ask, and the results that answer them."""
