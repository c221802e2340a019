"""What the studies return. Each is a view of one JSON document, and knows how it reads."""
