"""From tallies to money: earnings, sizing, the search for a ramp, and ruin."""
