"""The games, each written once as pure transitions on a small state."""
