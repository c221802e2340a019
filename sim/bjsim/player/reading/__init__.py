"""Charts, counts and index plays, read from the files that people keep them in."""
