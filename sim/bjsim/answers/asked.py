"""What was asked. Pages, reports and the command that repeats a result all read it here."""

from typing import Any

from bjsim.errors import quietly
from bjsim.player.statement import Playing
from bjsim.rulebook.descriptions import plain_rules
from bjsim.rulebook.rules import Rules, describe, full_shoe, game_of
from bjsim.storage.stored import DamagedError, Stored, nested, optional


class Description(Stored):
    """All that pages and charts say of a game."""

    title: str  # without the shuffle
    shuffle: str
    sentences: list[str]
    columns_title: str
    columns: list[str]
    cards: int  # in the shoe

    @classmethod
    def of(cls, rules: Rules) -> "Description":
        game, cards, title = game_of(rules), sum(full_shoe(rules)), describe(rules, shuffle=False)
        shuffled = [f"The shoe is shuffled once {rules.cut} of its {cards} cards are dealt."] * bool(rules.cut)
        return cls(
            title=title,
            shuffle=describe(rules).removeprefix(title),
            sentences=plain_rules(game) + shuffled + ["Every round is dealt from a full shoe."] * rules.fresh,
            columns_title=f"{game.dealer_name}'s {game.columns.title}",
            columns=list(game.columns.names),
            cards=cards,
        )


class GameNamed(Stored):
    """A game by its words."""

    game: str
    rules: str
    decks: int | str
    penetration: int | None

    @classmethod
    def of(cls, rules: Rules) -> "GameNamed":
        decks = rules.decks if isinstance(rules.decks, int) else "inf"
        return cls(game=rules.game, rules=str(rules), decks=decks, penetration=rules.cut)

    def as_rules(self) -> Rules:
        if set(self.rules) & set("./\\"):  # words, never a path to read
            raise DamagedError("the rules are not words")
        with quietly():  # a stored cut is surely cards
            return Rules.parse(self.rules, game=self.game, penetration=self.penetration)

    @property
    def description(self) -> Description:
        return Description.of(self.as_rules())

    @property
    def title(self) -> str:
        """The rules in a line, with the shuffle."""
        description = self.description
        return description.title + description.shuffle


class Typed(Stored):
    """Every argument and option that the figures depend on, as a command line has them."""

    arguments: list[str]
    options: dict[str, str | list[str]]


class Asked(Stored):
    """What every saved result has. `hands` is None where a precision alone set the size."""

    seed: int
    hands: int | None = None
    precision: float | None = None
    partial: bool  # stopped by Ctrl-C
    warnings: list[str]
    typed: Typed = nested()

    def command(self, name: str) -> list[str]:
        """The words after `bjsim` that repeat it. A value that starts with a minus is joined to its flag."""
        words = [name, *self.typed.arguments]
        for option, given in self.typed.options.items():
            for value in given if isinstance(given, list) else [given]:
                flag = f"--{option.replace('_', '-')}"
                words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
        return words


class AskedOfGame(Asked):
    """With the game that all its rows start from."""

    game: GameNamed


class AskedOfPlayer(AskedOfGame):
    """With its one player."""

    player: Playing


class Inputs(Stored):
    """The tables behind a player's names, so that the player can be seated again without the user's files."""

    chart: list[str]  # as lines of CSV
    charts_by_count: list[dict[str, Any]] | None = optional()  # for a function of the count: `from` and `chart`
    tags: list[float] | None = optional()
    start: float | None = optional()
    count_range: list[int] | None = optional()  # the lowest and highest that are told apart
    index_plays: list[list[Any]] | None = optional()
    side_pays: dict[str, dict[str, float]] | None = optional()
