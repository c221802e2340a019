"""From a game and its players to the flat tables that the kernel walks."""
