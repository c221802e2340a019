"""Teaching a player: the coach and the drills."""
