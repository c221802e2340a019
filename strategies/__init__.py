"""Charts, counts and index plays, as data files."""
