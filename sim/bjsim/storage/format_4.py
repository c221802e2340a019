"""Brings a result of format 3 up to format 4.

bjsim 2.0 changed some defaults, and refuses some ways of writing an option. What an earlier release took for granted
is written out here, so that an old result's plan, and the command that repeats it, still mean what was dealt.
"""

import math
import re
from collections.abc import Callable
from typing import Any

from bjsim.rulebook.pay_tables import pays_text
from bjsim.rulebook.rules import in_cards
from bjsim.rulebook.side_bets import SIDE_BETS

Document = dict[str, Any]
_OLD_PACE, _OLD_SPREAD = 100, 12


def to_format_4(document: Document) -> Document:
    """Change a document in place, and return it."""
    kind, options = document["kind"], document["typed"]["options"]
    players = document.get("strategies") or document.get("rows") or [document]
    if kind == "scout":
        players = document["tables"]
    for player in players:
        _add_to_a_player(player, options)
    if kind == "run":
        _add_to_a_run(document, options)
    if kind == "scout":
        for table in players:
            table["pace"] = table.get("pace") or table["rounds_per_hour"]
    for named in (document, *players):
        if "conduct" in named.get("own_game", ()):
            named["own_game"]["fingerprint"] = named["own_game"].pop("conduct")
    _spell_out_the_defaults(document, players, options)
    _respell(options, "penetration", in_cards)
    _respell(options, "errors", _as_a_percentage)
    _respell(options, "miscount", _as_a_percentage)
    _respell(options, "side_bet", lambda bet: _with_its_pays(bet, players[0]))
    return document


def _add_to_a_player(player: Document, options: Document) -> None:
    player["others_given"] = bool(player["others"] or "others" in options or _watches(player))
    if "side_bet" in player:
        player["side_bet"] = " ".join(_with_its_pays(bet, player) for bet in player["side_bet"].split())


def _watches(player: Document) -> bool:
    return player.get("enter") is not None or bool(re.search(r":0(,|$)", player.get("ramp") or ""))


def _add_to_a_run(run: Document, options: Document) -> None:
    options.setdefault("estimator", run["estimator"])
    tables = run["tables"]
    if "stances" in tables:
        tables["bet_states"] = tables.pop("stances")
        tables["by_depth"]["bet_state"] = tables["by_depth"].pop("stance")
    run["plain_ev"] = math.fsum(row["net"] * row["rounds"] for row in run["tables"]["outcomes"]) / run["rounds"]
    run["plain_ev_se"] = run["ev_se"] if run["estimator"] == "plain" else None
    share_at_the_table = 1 - run.get("walks_per_hour", 0) * (run.get("walk_minutes") or 0) / 60
    at_the_table = round(run.get("rounds_per_hour", _OLD_PACE) / share_at_the_table, 6)
    run["pace"] = "auto" if options.get("rounds_per_hour") == "auto" else at_the_table


def _spell_out_the_defaults(document: Document, players: list[Document], options: Document) -> None:
    """Add the options whose defaults have changed. A plan that was named with `from` has its own."""
    kind, first = document["kind"], players[0]
    if kind == "risk" and "actual" in options and "ruin" not in options:
        options.setdefault("bankroll", f"{document['bankroll']:.2f}")
    if "from" in options:
        return
    if kind == "scout":
        options.setdefault("spread", str(_OLD_SPREAD))
        options.setdefault("deck_estimate", "exact")
    elif kind == "drill" and "count" in first:
        for name in ("count", "indices", "ramp", "deck_estimate"):
            options.setdefault(name, first[name] or "none")
    elif any(map(_watches, players)):
        options.setdefault("others", "0")
    has_more_seats = "others" in options or any(
        player["spots"] > 1 or "x" in player.get("ramp", "") for player in players
    )
    if kind not in ("scout", "sweep") and has_more_seats:
        options.setdefault("rounds_per_hour", str(_OLD_PACE))
    if kind != "sweep" and "abandon" in options:
        options.setdefault("walk_minutes", "0")
    starts = {player.get("start") for player in players if player.get("count") == "red-7"}
    if len(starts) == 1 and None not in starts:
        options.setdefault("start", f"{starts.pop():g}")


def _respell(options: Document, name: str, change: Callable[[str], str]) -> None:
    if isinstance(options.get(name), list):
        options[name] = [change(value) for value in options[name]]
    elif name in options:
        options[name] = change(options[name])


def _as_a_percentage(rate: str) -> str:
    return f"{100 * float(rate):.12g}%" if re.fullmatch(r"\d*\.?\d+", rate) else rate


def _with_its_pays(bet: str, game: Document) -> str:
    """Return a side bet's name with its pays, unless it was made at six full decks, where none has changed."""
    name, _, pays = bet.partition("=")
    if pays:
        return f"{name}={'/'.join('push' if word == '0' else word for word in pays.split('/'))}"
    if name not in SIDE_BETS:
        return bet
    is_six_decks = game["decks"] == 6 and "48cards" not in game["rules"]
    return bet if is_six_decks else f"{name}={pays_text(SIDE_BETS[name])}"
