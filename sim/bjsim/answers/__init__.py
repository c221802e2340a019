"""What the studies return. Each is a view of one typed record, and knows how it reads."""
