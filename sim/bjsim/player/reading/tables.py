"""A list of real tables, as people type it."""

import re
from typing import Any, NamedTuple

from bjsim.errors import InputError, quietly, warn, warnings_so_far
from bjsim.inputs.grid import Row, named_by, numbered, read_grid, warn_of_unused
from bjsim.inputs.numbers import whole
from bjsim.player.reading.table_cells import (
    decks_in,
    expenses_in,
    money_in,
    pace_in,
    penetration_in,
    seat_in,
    with_point,
)
from bjsim.player.reading.table_rules import bears_on_figures, every_word, is_rule, rule_in
from bjsim.rulebook.cuts import decks_named_by
from bjsim.rulebook.games import USUAL_GAME
from bjsim.rulebook.phrases import read_phrases, speaks_of_rules
from bjsim.rulebook.rules import MOST_SEATS, Rules, code_behind, with_overrides
from bjsim.rulebook.sources import GameLike, settings_said
from bjsim.rulebook.words import MOST_DECKS, PRESETS

MOST_TABLES = 1000
_FIX = "Start with the row name,rules,penetration,min,max,others."
_COLUMNS = "Say it in the column for rules, or rename or remove this one."
_HEADINGS = {
    "name": r"(table |casino )?name|table|casino",
    "rules": r"(table |house )?rules?|game",
    "decks": r"((number|num|no) (of )?|of )?decks?( in (the )?shoe| used)?",
    "penetration": r"(deck )?pen(etration)?|(decks |cards |share )?dealt",
    "cut_off": r"(decks? )?cut ?off( decks)?|decks cut|cut (in )?decks|decks (behind|left|not dealt).*",
    "cut": r"cut",
    "min": r"(table )?min(imum)?( bet)?",
    "max": r"(table )?max(imum)?( bet)?",
    "others": r"((number|num|no) (of )?)?others?( players| seats| people)?( at( the)? table)?",
    "seat": r"(my |your |own )?seat( number| no| position)?",
    "expenses": r"(hourly )?(expenses?|costs?)(( per| an)? (hour|hr|h))?",
    "spread": r"(bet |betting |max |most )?spread",
    "rounds_per_hour": r"(rounds|hands)( per| an)? (hour|hr|h)|pace|rph",
}
_NOTHING = ("", "-", "n/a", "na", "none", "csm")  # in place of a cut


class ListedTable(NamedTuple):
    """One table of the list."""

    place: str
    name: str
    rules: Rules
    minimum: float | None
    maximum: float | None
    others: int | None
    seat: int | None
    expenses: float | None
    rounds_per_hour: float | str | None  # a number, or "auto"
    spread: str | None
    notes: tuple[str, ...] = ()  # the warnings from reading it


class _Entry(NamedTuple):
    """A row's cells: by known column, and the others by their headings."""

    place: str
    given: dict[str, str]
    others: dict[str, str]
    has_column_for_decks: bool


def read_tables(source: Any, game: GameLike = USUAL_GAME) -> list[ListedTable]:
    """Read a file, a DataFrame or a list of dicts. Only names and notes are left out."""
    entries = _entries(_rows(source))
    cuts = [decks_in(entry.given.get("cut", "")) for entry in entries]
    cuts_are_decks = any(cut and 1 <= cut <= MOST_DECKS for cut in cuts)  # which can be no share
    tables: list[ListedTable] = []
    unused: list[str] = []
    rules_typed: list[str] = []
    for entry in entries:
        try:
            with quietly():  # each warning waits for the table's name
                rules_typed.append(_all_words(entry, unused))
                rules = _rules(entry, rules_typed[-1], game, cuts_are_decks)
                table = _table(entry, rules, taken=[table.name for table in tables])
                tables.append(table._replace(notes=tuple(warnings_so_far())))
        except InputError as error:
            raise InputError(f"{entry.place}: {error}") from None
    with quietly():
        tables = _as_surveys_mean(tables, rules_typed)
    warn_of_unused(entries[0].place.rpartition(", row")[0], "column", unused)
    return tables


def _as_surveys_mean(tables: list[ListedTable], rules_typed: list[str]) -> list[ListedTable]:
    """Return the tables without DAS where they say nothing of it, if others do: a survey marks those that have it."""
    said = [_said_of_das(typed, table) for typed, table in zip(rules_typed, tables, strict=True)]
    silent = [place for place, words in enumerate(said) if not words and tables[place].rules.double_after_split]
    if not silent or {"das"} not in said:  # `said` has a set for each table
        return tables
    if {"ndas"} in said:
        raise InputError(
            f"{tables[silent[0]].place}: some tables have DAS, some do not, and this does not say. Add das or ndas."
        )
    for place in silent:
        table = tables[place]
        note = "Other tables say that they have DAS, so this one is taken not to."
        rules = with_overrides(table.rules, double_after_split=False)
        name = str(rules) if table.name == str(table.rules) else table.name
        tables[place] = table._replace(name=name, rules=rules, notes=(*table.notes, note))
    return tables


def _said_of_das(typed: str, table: ListedTable) -> set[str]:
    """Return a table's words for DAS or no DAS; or else its preset, which settles that too."""
    words = read_phrases(typed, code_behind(table.rules).kind).words
    return {"das", "ndas"}.intersection(words) or set(PRESETS).intersection(words)


def _rows(source: Any) -> list[Row]:
    if hasattr(source, "itertuples"):
        frame = source.reset_index() if source.index.name else source
        return numbered("The DataFrame", [frame.columns, *frame.itertuples(index=False)])
    if isinstance(source, list) and source and all(isinstance(entry, dict) for entry in source):
        keys = list(dict.fromkeys(key for entry in source for key in entry))
        return numbered("The list", [keys, *([entry.get(key) for key in keys] for entry in source)])
    return read_grid(source, as_typed=True)


def _entries(rows: list[Row]) -> list[_Entry]:
    header: list[tuple[str, str]] = []
    entries: list[_Entry] = []
    for row in rows:
        filled = [cell for cell in row.cells if cell]
        is_a_title = len(filled) == 1 or (not header and len(filled) < 4)
        if found := _header(row):
            header = found
        elif is_a_title or re.match(r"#(?!\d)", row.cells[0]):
            if speaks_of_rules(row.text) and not (row.text.startswith("#") and len(filled) > 3):
                raise InputError(
                    f"{row.place}: {row.text!r:.70} speaks of rules, but is no table. "
                    "Put them in each table's row, and take this one out."
                )
            if header and not row.text.startswith("#") and re.search(r"\d.*[%$/]|[%$/].*\d", row.text):
                raise InputError(f"{row.place}: {row.text!r:.70} does not fit the header. Divide it as the header is.")
        elif not header:
            raise InputError(f"{row.place}: there is no header above this table. {_FIX}")
        elif len(entries) == MOST_TABLES:
            raise InputError(f"{row.place}: that is past the limit of {MOST_TABLES:,} tables.")
        else:
            entries.append(_entry(row, header))
    if not entries:
        place = rows[0].place if rows else "The list"
        lack = "no table follows" if header else "there is no header"
        raise InputError(f"{place}: {lack}. {_FIX}")
    return entries


def _header(row: Row) -> list[tuple[str, str]]:
    """Return each cell's column, or nothing for one that is not known; and its heading."""
    words = [every_word(cell) for cell in row.cells]
    names = [named_by(_HEADINGS, word) for word in words]
    if "rules" not in names or sum(map(bool, names)) < 2:
        return []
    for name, word in zip(names, words, strict=True):
        if not name and re.search(r"\b(players|people|seats|spots|heads|crowd)\b", word):
            raise InputError(
                f"{row.place}: {word!r} could count you or not. Call it others, and count the other players."
            )
    kinds = ["penetration" if name.startswith("cut") else name for name in names]
    for name in ("penetration", "min"):
        if name not in kinds:
            raise InputError(f"{row.place}: there is no column for {name}. {_FIX}")
    for name in set(kinds) - {"", "name"}:
        if kinds.count(name) > 1:
            raise InputError(f"{row.place}: two columns could be {name}. Keep one.")
    return [
        (name, cell or f"number {place}") for place, (name, cell) in enumerate(zip(names, row.cells, strict=True), 1)
    ]


def _entry(row: Row, header: list[tuple[str, str]]) -> _Entry:
    cells = list(row.cells)
    start = [name for name, _ in header].index("rules")
    # Rule words with bare commas spill into the next cells, unless those are headed as rules themselves.
    spills = len(cells) > len(header) or (start + 1 < len(header) and header[start + 1][0])
    while spills and len(cells) > start + 1 and all(is_rule(word) for word in cells[start : start + 2]):
        fits = len(cells) <= len(header)
        if fits and (cells[start + 1].lower() in _NOTHING or header[start + 1][0] in ("name", "decks")):
            break  # a table may be called Downtown
        cells[start : start + 2] = [f"{cells[start]},{cells[start + 1]}"]
    if len(cells) > len(header) or any(re.fullmatch(r"0\d\d", cell) for cell in cells):
        raise InputError(
            f'{row.place}: the row has more cells than the header. Put quotes around one with a comma, like "$1,000".'
        )
    filled = [(name, heading, cell) for (name, heading), cell in zip(header, cells, strict=False) if cell]
    given = {name: cell for name, _, cell in filled if name}
    given["name"] = " ".join(cell for name, _, cell in filled if name == "name")
    others = {heading: cell for name, heading, cell in filled if not name}
    return _Entry(row.place, given, others, has_column_for_decks="decks" in dict(header))


def _table(entry: _Entry, rules: Rules, taken: list[str]) -> ListedTable:
    given = entry.given
    minimum, maximum = (money_in(given[column], column) if column in given else None for column in ("min", "max"))
    name = given["name"] or str(rules)
    return ListedTable(
        place=entry.place,
        name=name if name not in taken else f"{name} ({len(taken) + 1})",
        rules=rules,
        minimum=minimum,
        maximum=maximum,
        others=whole(given["others"], "others", 0, MOST_SEATS - 1) if "others" in given else None,
        seat=seat_in(given.get("seat", "last")),
        expenses=expenses_in(given["expenses"]) if "expenses" in given else None,
        rounds_per_hour=pace_in(given["rounds_per_hour"]) if "rounds_per_hour" in given else None,
        spread=given.get("spread"),
    )


def _all_words(entry: _Entry, unused: list[str]) -> str:
    """Return a row's rules from all its columns. The headings of those that hold notes are added to `unused`."""
    if "rules" not in entry.given:
        raise InputError("rules is empty. Fill it in.")
    words = entry.given["rules"]
    for heading, cell in entry.others.items():
        more = rule_in(heading, cell, words)
        if more is not None:
            words += f",{more}"
        elif bears_on_figures(heading, cell):
            raise InputError(f"under {heading!r}, {cell!r} may bear on the figures, and is not understood. {_COLUMNS}")
        else:
            unused.append(heading)
    return words


def _rules(entry: _Entry, words: str, game: GameLike, cuts_are_decks: bool) -> Rules:
    given = entry.given
    cut = with_point(given.get("penetration") or given.get("cut") or given.get("cut_off", "")).lower()
    if cut == "csm":
        words += ",csm"
    decks: str | None = given.get("decks")
    settings: dict[str, Any] = {"game": game} | settings_said(words, {"decks": decks}, game)
    named = settings.get("decks")
    own_cut = settings.pop("penetration", None)
    if decks is None and named is None and "cut_off" not in given and decks_named_by(cut):
        decks = str(decks_named_by(cut))
        warn(f"No decks are named, so {cut} is taken to be of {decks} decks.")
    if decks is None and named is None and entry.has_column_for_decks:
        raise InputError("decks is empty. Fill it in.")
    if decks:
        settings["decks"] = decks
    rules = Rules(**settings)
    if named not in (None, rules.decks):
        raise InputError(f"the rules have {named} decks, and the column has {decks}. Keep one.")
    if rules.cut is None:
        if (cut or own_cut or "") not in _NOTHING:
            warn(f"This shoe is full for every round, so the cut of {cut or own_cut} is not used.")
        return rules
    if not cut and not own_cut:
        raise InputError("penetration is empty. Fill it in, or add csm to the rules for a shuffling machine.")
    dealt = with_overrides(rules, penetration=penetration_in(cut, given, rules, cuts_are_decks) if cut else own_cut)
    if own_cut and with_overrides(rules, penetration=own_cut) != dealt:
        raise InputError(f"the rules have a cut of {own_cut}, and the column has {cut}. Keep one.")
    if (dealt.cut or 0) <= dealt.decks:
        raise InputError(
            f"a penetration of {cut} is that many cards. Write decks like 5/6, or a share like 83%; "
            "or head the column 'decks cut off'."
        )
    return dealt
