"""Single figures, with their sources."""

# The game of hi_lo.csv, from the same simulator.
HI_LO_GAME = {"rules": "6d,s17,das", "penetration": 260}
HI_LO_PLAY = {"count": "hi-lo", "indices": "illustrious-18", "ramp": "0:1,1:2,2:4,3:8,4:12"}
HI_LO = {"ev": 0.02477, "ev_se": 0.00008, "sd": 4.317, "mean_bet": 2.277, "score": 32.9}

# The Wizard of Odds: variance of a round, and covariance of two spots; six decks, basic strategy, cut card.
VARIANCES = {"h17,das": (1.346, 0.499), "s17,das,ls,rsa": (1.303, 0.479)}

# Secondary sources, S17, ±0.0003.
EARLY_SURRENDER = {"A": 0.0039, "T": 0.0024}

# Betting and insurance correlations, as commonly published to two decimals.
CORRELATIONS = {
    "hi-lo": (0.97, 0.76),
    "ko": (0.98, 0.78),
    "hi-opt-2": (0.91, 0.91),
    "zen": (0.96, 0.85),
    "omega-2": (0.92, 0.85),
    "halves": (0.99, 0.72),
}

# Hi-Lo under H17, where it differs from S17 (Schlesinger, and Blackjack Apprenticeship; they differ by 1).
H17_INDICES = {
    ("hard 11", "A", "double"): -1,
    ("hard 10", "A", "double"): 3,
    ("hard 12", "6", "stand"): -3,
    ("hard 16", "A", "stand"): 3,
    ("hard 15", "A", "stand"): 5,
    ("hard 15", "A", "surrender"): -1,
}

# Six decks cut at 260, by a separate simulator with suits; good to a tenth of their size.
# The tags, the count from which to bet, the share of rounds, and the player's edge on them.
COUNTED_SIDE_BETS = {
    "over-13": ("2,2,1,0,0,0,0,0,-1,-1", 3, 0.13, 0.048),
    "lucky-ladies": ("0,1,1,1,1,1,1,1,1,-2", 9, 0.027, 0.126),
}

# Pontoon with eight decks, by a separate recursion with card removal and approximate splits.
PONTOON = -0.00428

# Joshua Prince's runs (joshuaprince/blackjack_composition, d2bcde5): 0.449% by the moves, and 0.086% by insurance.
PERFECT_GAME = "1d,h17,d10,ndas,50%"
PERFECT_GAIN = 0.00534
