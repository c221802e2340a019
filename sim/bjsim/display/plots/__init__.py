"""Charts, drawn from plain tables of figures."""
