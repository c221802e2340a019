"""From the keywords of a call to typed records: the game, the player, the money and the work."""
