"""Deals many shoes in lock step, as machine code. It knows tables and shoes, not blackjack."""
