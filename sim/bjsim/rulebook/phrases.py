"""Rules as people say them, and as bjsim prints them. It is a table: what is not in it is refused."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from bjsim.errors import InputError, unknown, warn
from bjsim.inputs.files import plain
from bjsim.rulebook.descriptions import SENTENCES, SPECIAL
from bjsim.rulebook.game import Game
from bjsim.rulebook.games import USUAL_GAME, all_games
from bjsim.rulebook.own_games import code_of
from bjsim.rulebook.words import FIELD_OF, PRESETS

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SAME = {str(digits): word for digits, word in enumerate(_NUMBERS, 1)}
_SPLIT = "split(?:s|ting)?"
_DOUBLE = "(?:doubl(?:e|es|ing)(?: down)?|dd|dbl)"
_DECKS = "(?:decks?|dks?|packs?)"
_NATURAL = "(?:blackjacks?|bj|naturals?)"
_SOFT_17 = "(?:on )?(?:a |all )?(?:soft ?17s?|s17)"
_SHARE = r"(\d+(?:\.\d+)? ?%|\d+(?:\.\d+)? ?/ ?\d+|0?\.\d+)"
_UP_TO_11 = "(?:(8)[,/]? 9[,/]? 10|(9)[,/]? 10|(10))[,/]? (?:and |or |& )?11"
_CUT = "(?:(?:deck )?pen(?:etration)?|dealt)"

# A space stands for a space, a hyphen or nothing. Each phrase has its words, and those of its denial if it has one.
# `=` marks what is no word: the cut, the decks behind it, a read of the hole card, or a code that is set aside.
_PHRASES: dict[str, tuple[str, ...]] = {
    rf"(\d+) {_DECKS}(?: shoe| game| pitch)?|(?:number of )?decks[:=]? (\d+)|(\d+) d": ("{}d",),
    "single deck(?: game| pitch)?|sd": ("1d",),
    "double deck(?: game| pitch)?|dd": ("2d",),
    "infinite(?: decks?| shoe)?": ("inf",),
    f"(?:dealer )?(?:must |will )?(?:hits?|draws?(?: to)?) {_SOFT_17}|h 17|hs17": ("h17", "s17"),
    f"(?:dealer )?(?:must |will )?(?:stands?|stays?) (?:{_SOFT_17}|(?:on )?all 17'?s?)|s 17|ss17": ("s17", "h17"),
    f"dealer (?:does not|doesn't) hit {_SOFT_17}": ("s17",),
    rf"(?:{_NATURAL}[:=]? )?(?:pays?|payout|paying)[:=]? (\d+) (?:to|:|/|-) (\d+)": ("{}:{}",),
    rf"(?:{_NATURAL}[:=]? )?(?:(\d+) (?:to|:) (\d+)|([67])[/-](5)|(3)[/-](2))(?: {_NATURAL}| payout)?": ("{}:{}",),
    f"{_NATURAL} pays? even money|even money (?:on )?{_NATURAL}": ("1:1",),
    f"{_DOUBLE} (?:allowed )?after (?:a )?{_SPLIT}|das|ds|doas": ("das", "ndas"),
    "nds": ("ndas",),
    f"{_DOUBLE} (?:on )?(?:any|all)(?: first)?(?: 2)?(?: cards)?|{_DOUBLE} (?:on )?anything|da|d any": ("da2",),
    rf"{_DOUBLE} (?:only )?(?:on )?(?:hard )?(\d+) (?:-|to|through) (\d+)(?: only)?": ("d{}-{}",),
    rf"{_DOUBLE} (?:only )?(?:on )?(?:hard )?{_UP_TO_11}(?: only)?": ("d{}-11",),
    f"{_DOUBLE} (?:only (?:on )?11|(?:on )?11 only)|d11": ("d11-11",),
    r"only hard (\d+-\d+) may be doubled": ("d{}",),
    _DOUBLE: ("", "nodouble"),
    f"{_DOUBLE} (?:on )?any number of cards": ("dany", "nodany"),
    f"{_DOUBLE} (?:on )?split aces": ("dsa", "nodsa"),
    "re doubl(?:e|ing)": ("redouble", "noredouble"),
    "(?:double down )?rescue|ddr": ("rescue", "norescue"),
    _SPLIT: ("", "nosplit"),
    f"re {_SPLIT}(?: pairs)?": ("sp4", "sp2"),
    "spl 2": ("sp3",),
    "spl 3": ("sp4",),
    "nrs|spl1|split (?:only )?once(?: only)?": ("sp2",),
    rf"(?:pairs may be )?(?:re )?{_SPLIT} (?:up )?to (\d)(?: hands)?|max(?:imum)? (\d) hands": ("sp{}",),
    f"re {_SPLIT} (?:of )?aces|aces (?:may|can) be re split|rsa": ("rsa", "nrsa"),
    "split aces (?:only )?once(?: only)?": ("nrsa",),
    "(?:hit(?:ting)?|draw(?:ing)? to) split aces|hsa": ("hsa", "nhsa"),
    "(?:only )?1 card (?:only )?(?:on|to) split aces|split aces (?:get|receive) (?:only )?1 card(?: only)?": ("nhsa",),
    "(?:late )?surr(?:ender)?|ls|lsr|sur": ("ls", "ns"),
    "(?:full )?early surr(?:ender)?": ("es",),
    "early surr(?:ender)? (?:against|vs?\\.?) (?:a )?10s?(?: only)?|es 10": ("es10",),
    "insurance|ins": ("ins", "noins"),
    "(?:european )?(?:no hole card|nhc)(?: rule)?": ("enhc",),
    "(?:no hole card,? )?(?:original bets? only|obo)": ("obo",),
    f"(?:dealer )?(?:peeks?|checks?)(?: for {_NATURAL})?|(?:american )?hole card": ("peek", "enhc"),
    "(?:dealer )?peeks? (?:only (?:on|under) (?:an )?aces?|(?:on|under) (?:an )?aces? only)": ("peekace",),
    r"(\d) card charlie|charlie (\d)": ("charlie{}",),
    "charlie": ("", "nocharlie"),
    "48 cards?(?: decks?)?|spanish decks?": ("48cards", "52cards"),
    "(?:dealer )?(?:22 push(?:es)?|push(?:es)? (?:on )?22)": ("push22", "nopush22"),
    "ties lose|dealer wins ties": ("tieslose", "notieslose"),
    "(?:player )?21 (?:always )?wins": ("21wins", "no21wins"),
    "continuous shuffl(?:er?|ing)(?: machine)?|csm": ("csm", "cut"),
    "fresh shoe each round|every round is dealt from a full shoe": ("csm", "cut"),
    "spanish 21": ("spanish21",),
    "free bet(?: blackjack)?": ("freebet",),
    "double exposure": ("double-exposure",),
    "(?:las )?vegas strip(?: rules)?": ("vegas-strip",),
    "(?:las )?vegas downtown|downtown(?: vegas)?(?: rules)?": ("downtown",),
    "atlantic city(?: rules)?": ("atlantic-city",),
    "european(?: rules| blackjack)?": ("european",),
    f"(?:{_CUT}[:=]? )?{_SHARE}(?: (?:decks )?{_CUT})?": ("cut={}",),
    rf"(\d+(?:\.\d+)?) (?:out )?of (\d+) (?:decks )?{_CUT}": ("cut={}/{}",),
    r"cut (?:card )?at (\d+) of (\d+)": ("cut={}/{}",),
    r"(?:the )?shoe is shuffled once (\d+) of its (\d+) cards are dealt": ("cut={}/{}",),
    rf"(?:cut (?:card )?at|{_CUT}[:=]?) (\d+)": ("cut={}",),
    rf"(?:cut (?:card )?at|{_CUT}[:=]?) (\d+) cards|(\d+) cards dealt": ("cut={} cards",),
    rf"(\d+(?:\.\d+)?) {_DECKS} cut(?: off)?|cuts? off (\d+(?:\.\d+)?) {_DECKS}": ("behind={}",),
    r"hole card read as (exact|[\dat&/-]+)": ("read={}",),
    "nmse": ("nm",),
    "mid shoe entry": ("midshoe", "nm"),
    "pv|shoe(?: game| dealt)?|pitch|hand (?:held|dealt|shuffled)|asm": ("aside=",),
    "blackjack|and|with|rules|game": ("",),
}
_MAY = "(?:(?:the|you|players?) )*(?:(?:may|can) )?"
_DENIED_BEFORE = "(?:(?:you|players?) )?(?:no|not|non|without|w/o|cannot|can't|can not|may not)"
_GRANTED = "(?: (?:is |are )?(?:allowed|permitted|offered|available|ok)|[:=] yes)?"
_DENIED_AFTER = "(?: (?:is |are )?not (?:allowed|permitted|offered|available)|[:=] no)"
_BETWEEN = re.compile(r"(?:[\s,;+/|&()\[\]]|\.(?!\d)|[-:](?=\s))*")
_END = r"(?![\w%']|[.:/-]\d|-\w)"


class Said(NamedTuple):
    """What some text says of a table."""

    words: list[str]
    settings: dict[str, Any]  # `game`, `penetration` and `hole_card`
    behind: float | None  # the decks behind the cut card
    aside: list[str]


def read_phrases(text: str, kind: type[Game[Any]]) -> Said:
    """Return the longest phrase that fits wins. `kind` is the game, unless the text names another."""
    text = " ".join(plain(text).lower().split())
    for title, game in _titles().items():
        kind = game if title and re.match(f"{re.escape(title)}(,|$)", text) else kind
    said = Said([], {}, None, [])
    place = _skipped(text, 0)
    while place < len(text):
        end, meaning = max(_readings(text, place, kind), key=lambda one: one[0], default=(0, ""))
        if not end:
            raise _not_a_rule(text, place, kind)
        what, value = meaning.split("=") if "=" in meaning else ("words", meaning)
        if what in _SETTINGS and said.settings.setdefault(_SETTINGS[what], value) != value:
            raise InputError(
                f"The rules give two of one thing: {said.settings[_SETTINGS[what]]} and {value}. Keep one."
            )
        said.aside.extend([text[place:end]] * (what == "aside"))
        said.words.extend(value.split() * (what == "words"))
        said = said._replace(behind=float(value)) if what == "behind" else said
        place = _skipped(text, end)
    return said


def note_aside(codes: list[str]) -> None:
    """A survey's codes that change no play."""
    if codes:
        warn(f"{', '.join(dict.fromkeys(codes))}: no rule of play, so set aside. All cards are dealt face up.")


_SETTINGS = {"cut": "penetration", "read": "hole_card", "game": "game"}


def _skipped(text: str, place: int) -> int:
    return place + len(_BETWEEN.match(text, place)[0])  # type: ignore[index]


def _readings(text: str, place: int, kind: type[Game[Any]]) -> Iterator[tuple[int, str]]:
    """Yield where each phrase that fits here ends, with its meaning. A plain word is looked up without the table."""
    word = re.match(r"[^\s,+]*", text[place:])[0]  # type: ignore[index]
    if _is_word(word, kind) and text[place + len(word) : place + len(word) + 1] in ("", ",", "+"):
        yield place + len(word), word
        return
    for length in (found.end() for found in re.finditer(rf"[\w:-]+?{_END}", word) if not found.start()):
        yield from [(place + length, word[:length])] * _is_word(word[:length], kind)
    for literal, meaning in _literals(kind).items():
        if re.match(re.escape(literal) + _END, text[place:]):
            yield place + len(literal), meaning
    for pattern, meaning in _table():
        if found := pattern(text, place):
            parts = (
                re.sub("[a-z]+", lambda one: _digits(one[0]), part).replace(" ", "") for part in found.groups() if part
            )
            yield found.end(), meaning.format(*parts)


def _is_word(word: str, kind: type[Game[Any]]) -> bool:
    """Return one that is out of range is still a word: its own error says more."""
    return (
        word in FIELD_OF
        or word in PRESETS
        or word in kind.variants
        or bool(re.fullmatch(r"\d+d|d\d+-\d+|\d+:\d+", word))
    )


def _digits(word: str) -> str:
    return str(_NUMBERS.index(word) + 1) if word in _NUMBERS else word


@cache
def _table() -> list[tuple[Callable[[str, int], re.Match[str] | None], str]]:
    def compiled(pattern: str) -> Callable[[str, int], re.Match[str] | None]:
        pattern = re.sub(r"\(\\d\+?\)", lambda one: f"({one[0][1:-1]}|{'|'.join(_NUMBERS)})", pattern)
        pattern = re.sub(r"(?<=[ :])(1|2|10)(?=[ )s])", lambda one: f"(?:{one[0]}|{_SAME[one[0]]})", pattern)
        return re.compile(pattern.replace(" ?", r"\s?").replace(" ", "[ _-]?") + _END).match

    rows = []
    for phrase, (granted, *denied) in _PHRASES.items():
        rows += [(compiled(f"{_MAY}(?:{phrase}){_GRANTED}"), granted)] * bool(granted or not denied)
        for words in denied:
            rows.append((compiled(f"{_DENIED_BEFORE} (?:{phrase}){_GRANTED}|(?:{phrase}){_DENIED_AFTER}"), words))
    return rows


@cache
def _titles() -> dict[str, type[Game[Any]]]:
    return {game.title.lower(): game for name, game in all_games().items() if name != USUAL_GAME}


@cache
def _literals(kind: type[Game[Any]]) -> dict[str, str]:
    """Return what headings and reports say of this game."""
    sentences = {sentence: word for word, sentence in (SENTENCES | SPECIAL).items()}
    sentences["The dealer wins ties"] = "tieslose"
    own = {meaning: word for word, meaning in kind.variants.items()}
    own |= {f"own {rule}": "" for rule in code_of(kind).own_rules}
    own |= {f"no {word[2:]}": word for word in FIELD_OF if word.startswith("no")}
    names = {title: f"game={game.name}" for title, game in _titles().items()}
    itself = {} if kind in all_games().values() else {kind.title or kind.name: "", kind.__name__: ""}
    return {
        " ".join(text.lower().rstrip(".").split()): meaning
        for text, meaning in (sentences | own | names | itself).items()
        if text
    }


def _not_a_rule(text: str, place: int, kind: type[Game[Any]]) -> InputError:
    start = max(text.rfind(mark, 0, place) for mark in ",;+(") + 1
    phrase = re.split(r"[,;+()]", text[start:])[0].strip()
    hints = [*kind.variants, *FIELD_OF, *PRESETS, "surrender", "resplit aces"]
    return unknown("rule", phrase, hints, "`help(Rules)` lists the words.")
