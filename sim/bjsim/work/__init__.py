"""From options to tallies: what every study shares."""
