"""Colours that stay apart for colour-blind readers: the Okabe-Ito set, and light tints for cells."""

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
INK = "#1A1A1A"
GREY = "#666666"
FAINT = "#E4E4E4"
SERIES = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, INK)
DOTS_AN_INCH = 150
MARKERS = "osD^vPX"
PLAY_COLOURS = {"H": "#F4F4F4", "S": "#F5E663", "D": "#7CC4EE", "P": "#3DBE9B", "R": "#F09A5E"}
PLAY_COLOURS |= {"Y": "#E3B5D0", "N": PLAY_COLOURS["H"]}
# The key, label, colour and hatch of each bar, and the side of the tick that it stands on.
BUST_BARS = (
    ("dealer_bust_rate", "Dealer, per hand played out", BLUE, "", -1),
    ("player_bust_rate", "Player, per hand", ORANGE, "//", 1),
)
