"""Exact expected values and best charts, by enumerating every hand."""
