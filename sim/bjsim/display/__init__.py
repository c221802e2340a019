"""Pages, money, HTML and plots, made from plain figures. Nothing here knows the rules."""
