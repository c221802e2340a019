"""A list of real tables, as people type it."""

import re
from typing import Any, NamedTuple

from bjsim.errors import InputError
from bjsim.inputs.grid import Row, numbered, read_grid
from bjsim.inputs.numbers import amount, positive, whole
from bjsim.rulebook.rules import MOST_SEATS, Rules
from bjsim.rulebook.words import FIELD_OF, PRESETS

MOST_TABLES = 1000
_FIX = "Start with the row name,rules,penetration,min,max,others."
_HEADINGS = {
    "name": r"(table )?name|table|casino",
    "rules": r"rules?|game",
    "decks": r"decks?",
    "penetration": r"pen(etration)?|cut",
    "min": r"(table )?min(imum)?( bet)?",
    "max": r"(table )?max(imum)?( bet)?",
    "others": r"others?( players)?",
    "rounds_per_hour": r"(rounds|hands)( per| an)? (hour|hr|h)|pace|rph",
}
_PHRASES = {
    r"(\d+)[ -]?decks?": r"\1d",
    r"single[ -]deck": "1d",
    r"double[ -]deck": "2d",
    r"\bno[ -]?(das|rsa|hsa)\b": r"n\1",
    r"\bno surrender\b": "ns",
    r"late surrender": "ls",
    r"early surrender": "es",
    r"spanish 21": "spanish21",
    r"free bet\b": "freebet",
    r"double exposure": "double-exposure",
    r"[;/]": ",",
}


class ListedTable(NamedTuple):
    """One row."""

    place: str
    name: str
    rules: Rules
    minimum: float | None
    maximum: float | None
    others: int
    rounds_per_hour: float | None


def read_tables(source: Any) -> list[ListedTable]:
    """From a file or a DataFrame. Other columns are ignored."""
    if hasattr(source, "itertuples"):
        frame = source.reset_index() if source.index.name else source
        rows = numbered("The DataFrame", [frame.columns, *frame.itertuples(index=False)])
    elif isinstance(source, list) and source and all(isinstance(entry, dict) for entry in source):
        keys = list(dict.fromkeys(key for entry in source for key in entry))
        rows = numbered("The list", [keys, *([entry.get(key) for key in keys] for entry in source)])
    else:
        rows = read_grid(source)
    header: list[str] = []
    tables: list[ListedTable] = []
    for row in rows:
        if found := _header(row):
            header = found
        elif header and not row.cells[0].startswith("#") and sum(map(bool, row.cells)) > 1:
            if len(tables) == MOST_TABLES:
                raise InputError(f"{row.place}: that is past the limit of {MOST_TABLES:,} tables.")
            try:
                tables.append(_table(row, header, [table.name for table in tables]))
            except InputError as error:
                raise InputError(f"{row.place}: {error}") from None
    if not tables:
        raise InputError(f"{rows[0].place}: {'no table follows' if header else 'there is no header'}. {_FIX}")
    return tables


def _header(row: Row) -> list[str]:
    """Each cell's column, or nothing for one that is not known."""
    words = [" ".join(re.sub(r"\(.*\)|[^a-z]", " ", cell.lower()).split()) for cell in row.cells]
    names = [next((name for name, pattern in _HEADINGS.items() if re.fullmatch(pattern, word)), "") for word in words]
    if "rules" not in names or sum(map(bool, names)) < 2:
        return []
    if "players" in words:
        raise InputError(f"{row.place}: 'players' could count you or not. Call it others, and count the other players.")
    for name in ("penetration", "min"):
        if name not in names:
            raise InputError(f"{row.place}: there is no column for {name}. {_FIX}")
    for name in set(names) - {"", "name"}:
        if names.count(name) > 1:
            raise InputError(f"{row.place}: two columns could be {name}. Keep one.")
    return names


def _table(row: Row, header: list[str], taken: list[str]) -> ListedTable:
    cells, start = list(row.cells), header.index("rules")
    while len(cells) > start + 1 and all(_is_rule(word) for word in cells[start : start + 2]):  # words with bare commas
        cells[start : start + 2] = [f"{cells[start]},{cells[start + 1]}"]
    cut_in_two = any(re.fullmatch(r"0\d\d", cell) for cell in cells)
    if len(cells) > len(header) or cut_in_two:
        raise InputError('the row has more cells than the header. Put quotes around one with a comma, like "$1,000".')
    given = {name: cell for name, cell in zip(header, cells, strict=False) if name and cell}
    name = " ".join(cell for column, cell in zip(header, cells, strict=False) if column == "name" and cell)
    for column in ("rules", "penetration"):
        if column not in given:
            raise InputError(f"{column} is empty. Fill it in.")
    words = _as_words(given["rules"])
    if "." in words:  # a list that is passed around must not make us read files
        raise InputError(f"{given['rules']!r} is not rules. Write words like 6d h17 ls.")
    rules = Rules.parse(words, decks=given.get("decks"), penetration=_penetration(given["penetration"]))
    if (rules.cut or 0) <= rules.decks:
        raise InputError(
            f"a penetration of {given['penetration']} is that many cards. Write decks like 5/6, or a share like 83%."
        )
    minimum, maximum = (_money(given[column], column) if column in given else None for column in ("min", "max"))
    pace = given.get("rounds_per_hour", "auto")
    name = name or str(rules)
    return ListedTable(
        place=row.place,
        name=name if name not in taken else f"{name} ({len(taken) + 1})",
        rules=rules,
        minimum=minimum,
        maximum=maximum,
        others=whole(given.get("others", 0), "others", 0, MOST_SEATS - 1),
        rounds_per_hour=None if pace.lower() == "auto" else positive(pace, "rounds_per_hour", "100"),
    )


def _as_words(text: str) -> str:
    text = text.lower()
    for phrase, word in _PHRASES.items():
        text = re.sub(phrase, word, text)
    return text


def _is_rule(cell: str) -> bool:
    words = re.findall(r"[^\s,+]+", _as_words(cell))
    return bool(words) and all(word in FIELD_OF or word in PRESETS for word in words)


def _penetration(text: str) -> str:
    if re.match(r"\d{4}-\d\d-\d\d|\d\d?[- ][a-z]{3}|[a-z]{3}[- ]\d", text.lower()):
        raise InputError(
            f"the penetration {text!r} looks like a fraction that a spreadsheet made a date. Write it like 83%."
        )
    return re.sub(r"(?<=\d),(?=\d\d?\b)", ".", text)


def _money(text: str, column: str) -> float:
    if re.fullmatch(r"\$? ?\d{1,3}\.\d{3}", text):
        raise InputError(f"{column} is {text}, which could be dollars or thousands. Write it without the point.")
    digits = re.sub(r"(?<=\d)[ '](?=\d{3}\b)|^[€£] ?| ?[$€£]$", "", text)
    return amount(re.sub(r"(?<=\d),(?=\d\d?$)", ".", digits), column)
