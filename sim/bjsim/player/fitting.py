"""Fits a chart to a game that it was not made for, and says what that assumes."""

from functools import lru_cache

from bjsim.errors import InputError, warn
from bjsim.player.chart import Chart, columns_of, rebuilt, rows_of
from bjsim.player.labels import HARD, Label, Rows, in_order, rows_of_play, total_labels, wager_labels
from bjsim.rulebook.columns import BY_HAND, BY_UPCARD, Columns, like_upcard, shown_in
from bjsim.rulebook.rules import Rules, game_of


def fitted(chart: Chart, rules: Rules) -> Chart:
    """Return the chart with the game's columns and rows."""
    return _with_wagers(_with_columns(chart, game_of(rules).columns, rules.game), rules)


def _with_columns(chart: Chart, columns: Columns, game: str) -> Chart:
    own = columns_of(chart)
    if own == columns:
        return chart
    shown = list(map(shown_in, columns.numbers))
    is_exposed = (own, columns) == (BY_UPCARD, BY_HAND)
    if columns.aces_and_pairs and (is_exposed or set(own.numbers) == set(shown)):
        places = [own.numbers.index(like_upcard(column) if is_exposed else column) for column in shown]

        def widened(rows: Rows) -> Rows:
            return {label: tuple(codes[place] for place in places) for label, codes in rows.items()}

        if not is_exposed:
            warn(f"{chart.name} has no columns for the hole card, so it makes no use of the read. basic does.")
        assumed = "a dealer's 4 to 10 is played as that upcard, 11 as a ten, 12 to 16 as a 6, and 17 to 20 as 7 to T"
        return rebuilt(chart, widened, columns, assumed if is_exposed else "the read of the hole card is not used")
    ignores_dealer = all(len(set(codes)) == 1 for codes in rows_of_play(rows_of(chart)).values())
    if not ignores_dealer or not own.aces_and_pairs:
        wanted = ", ".join(columns.names[:3])
        if len(columns.names) > 3:
            wanted += "..."
        raise InputError(
            f"The columns of {chart.name} are not those of these rules of {game}, which are {wanted}. "
            "`solve()` with the same game gives a chart to save and start from."
        )
    if columns.aces_and_pairs:
        width = len(columns.numbers)
        return rebuilt(
            chart, lambda rows: {label: codes[:1] * width for label, codes in rows_of_play(rows).items()}, columns
        )

    def by_total(rows: Rows) -> Rows:
        codes = {label: rows[Label(HARD, min(max(label.value, 4), 21))][0] for label in total_labels(columns)}
        return {label: (code,) * len(columns.numbers) for label, code in codes.items()}

    return rebuilt(chart, by_total, columns)


def _with_wagers(chart: Chart, rules: Rules) -> Chart:
    columns = columns_of(chart)
    rows = rows_of(chart)
    wanted = wager_rows(rules)
    missing = [label for label in wanted if label not in rows]
    stands = ("S",) * len(columns.numbers)
    if any(label.wager == "free" for label in missing):
        chart = rebuilt(chart, dict, columns, "a free hand without a row is played as the player's own")
    if doubled := {label: stands for label in missing if label.wager != "free"}:
        assumed = "a doubled hand without a row stands, if it may"
        chart = rebuilt(chart, lambda own: in_order(doubled | own), columns, assumed)
    if rules.double_any_cards and not any(label.cards for label in rows):
        chart = rebuilt(chart, dict, columns, "a double in the chart is made on any number of cards")
    return chart


@lru_cache(maxsize=16)
def wager_rows(rules: Rules) -> list[Label]:
    """Return the rows for free and doubled hands that these rules call for."""
    return wager_labels(game_of(rules))
