"""Compiles a game and a player into a table, and deals many shoes through it."""
