"""What bjsim takes for granted about a player, where the user does not say. Every command reads it here."""


class Assumed(str):
    """An option's value that bjsim chose for the user.

    It reads like a typed one. But it draws no warning where it has no effect, and a result does not record it as typed.
    """


# The counter that `scout`, `ramp`, `drill`, the coach and a card choose. `run` deals only what is typed.
USUAL_COUNT = Assumed("hi-lo")
USUAL_COUNTER = {"count": USUAL_COUNT, "indices": Assumed("solved-18"), "deck_estimate": Assumed("half")}

USUAL_UNIT = 10
USUAL_WALK_MINUTES = 5
OTHERS_TO_WATCH = Assumed("1")  # nobody deals to an empty table, so a player who sits rounds out needs company

USUAL_PACE = 100  # rounds an hour on one spot, at a table whose other players are not stated
PACE_BY_SEATS = (209, 139, 105, 84, 70, 60, 52)  # with 1 to 7 seats in play; Jim Kilby, Casino Operations Management


def usual_spread(decks: object) -> int:
    """Return the top bet over the least that a casino puts up with. It is narrower where few decks are dealt."""
    if decks == 1:
        return 4
    if decks == 2:
        return 8
    return 12


def is_given(value: object) -> bool:
    """Return whether an option's value came from the user."""
    return value is not None and not isinstance(value, Assumed)
