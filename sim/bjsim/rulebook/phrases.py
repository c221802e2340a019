"""Rules as people say them, and as bjsim prints them. Every term must be part of a known phrase."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from bjsim.errors import InputError, unknown, warn
from bjsim.inputs.files import plain
from bjsim.inputs.terms import Term
from bjsim.rulebook.denials import with_phrase
from bjsim.rulebook.descriptions import OWN_RULES, SENTENCES, SPECIAL
from bjsim.rulebook.game import Game
from bjsim.rulebook.games import USUAL_GAME, all_games
from bjsim.rulebook.matching import Phrase, first_phrase
from bjsim.rulebook.phrase_book import REFUSE
from bjsim.rulebook.vocabulary import JOINS, STOP, spelt_one_way
from bjsim.rulebook.words import FIELD_OF, PRESETS, split_words

MOST_LETTERS = 5000
_READ = re.compile(r"hole card read as (exact|[\dat&/-]+)")
_MOVE = r"(?:re-?split|hit|doubl)\w*(?: down)?"
# The first move of `resplit or hit split aces`.
_SHARES_ACES = re.compile(rf"\b{_MOVE}(?= ?(?:or|and|/) ?{_MOVE} (?:of |on |to )?(?:split )?aces)")


class Said(NamedTuple):
    """What some text says of a table."""

    words: list[str]
    settings: dict[str, Any]  # `game`, `penetration`, `hole_card`, and the decks `behind` the cut card
    aside: list[str]


def read_phrases(text: str, kind: type[Game[Any]]) -> Said:
    """Read rules in words or phrases. `kind` is the game, unless the text names another."""
    if len(text) > MOST_LETTERS:
        raise InputError(f"The rules are past the limit of {MOST_LETTERS:,} letters. Give them like 6d,h17,ls.")
    text = re.sub(r"(?m)^\s*(?:\d+[.)]|-) |\*\*|`", "", plain(text).lower())  # a list's marks, and emphasis
    lines = [" ".join(line.split()) for line in text.splitlines()]
    words = split_words(" ".join(lines))
    if all(_is_word(word, kind) for word in words):
        return Said(words, {}, [])
    text = "; ".join(lines)
    for title, game in _titles().items():
        if title and re.match(f"{re.escape(title)}([,;]|$)", text):
            kind = game
    said = Said([], {}, [])
    if read := _READ.search(text):
        said.settings["hole_card"] = read[1]
        text = _READ.sub(",", text, count=1)
    literals = _literals(kind)
    for part in _any_literal(kind).split(text):
        phrases = [Phrase([], literals[part])] if part in literals else _phrases(part, kind)
        for phrase in phrases:
            _add(said, phrase)
    return said


def _add(said: Said, phrase: Phrase) -> None:
    """Add a phrase to what has been said."""
    what, equals, value = phrase.meaning.partition("=")
    if not equals:
        said.words.extend(phrase.meaning.split())
        return
    if what == "aside":
        said.aside.append(phrase.typed)
        return
    if what == "doubt":
        raise InputError(
            f"In the rules, {phrase.typed!r} could be a rule of its own, or say more of the {value} before it. "
            "Name what it is for."
        )
    if what == "decks":
        raise InputError(f"In the rules, {value} decks could be several games. Give one number, like 6d.")
    if what == "either" or (what == "share" and _share(value) < 1 / 2):
        raise InputError(f"{value} could be what is dealt, or what is cut off. Write what is dealt, like '75% dealt'.")
    if what == "left":
        value = f"{100 - 100 * _share(value):g}%"
    setting = what if what in ("game", "behind") else "penetration"
    if (earlier := said.settings.setdefault(setting, value)) != value:
        raise InputError(f"The rules give two of one thing: {earlier} and {value}. Keep one.")


def note_aside(codes: list[str]) -> None:
    """Say that some of a survey's codes change no play."""
    if codes:
        warn(f"{', '.join(dict.fromkeys(codes))}: no rule of play, so set aside.")


def speaks_of_rules(text: str) -> bool:
    """Return whether free text, such as a note, holds a word of the rules, so that it cannot be left out."""
    spelt = " ".join(term.text for term in spelt_one_way(text.lower()))
    moves = r"hit|stand|\w*split\w*|(?:re)?double|surrender|insurance|charlie|peek|holecard|mid shoe|continuous"
    codes = r"[hs]17|soft17|(?:no?)?(?:das|rsa|ls)|enhc|csm|facedown|pitch|\d+d|[67][-:/]5|3:2|tieslose|bjwins|obo"
    others = r"natural pay|evenmoney|evennatural|shuffle (?:machine|after|each)|\S+% dealt|dealt \S+%"
    games = "spanish 21|free bet|exposed"
    return re.search(rf"(?<!\S)(?:{moves}|{codes}|{others}|{games})(?!\S)", spelt) is not None


@lru_cache(maxsize=1024)
def _phrases(text: str, kind: type[Game[Any]]) -> list[Phrase]:
    """Return the phrases of some text, in order."""
    text = _SHARES_ACES.sub(r"\g<0> split aces", text)
    terms = spelt_one_way(text)
    words = [term.text for term in terms]
    phrases: list[Phrase] = []
    join = STOP
    place = 0
    while place < len(words):
        if words[place] in JOINS:
            join = words[place]
            place += 1
            continue
        phrase = _word_or_phrase(words[place:], join, phrases[-1] if phrases else None, kind)
        may_be_decks = phrase and phrase.words == ["double"] and not re.search("deck|split|stand", text)
        if phrase is None or phrase.meaning == REFUSE or may_be_decks:
            raise _not_a_rule(text, terms[place], kind)
        if {"hit", "stand"} <= set(phrase.words):
            _check_moves_listed(text)
        after = place + len(phrase.words)
        end = terms[after].start if after < len(terms) else len(text)
        phrases = with_phrase(phrases, phrase._replace(typed=text[terms[place].start : end].strip()))
        join = ""
        place = after
    return phrases


def _word_or_phrase(words: list[str], join: str, last: Phrase | None, kind: type[Game[Any]]) -> Phrase | None:
    """Return the longest reading of the first words: a variant of this game, a phrase of the book, or a rule's word."""
    found = []
    for variant, spelt in _spelt_variants(kind).items():
        if spelt and words[: len(spelt)] == spelt:
            found.append(Phrase(spelt, variant, join=join))
    if phrase := first_phrase(words, join, last):
        found.append(phrase)
    if _is_word(words[0], kind):
        found.append(Phrase(words[:1], words[0], join=join))
    return max(found, key=lambda one: len(one.words), default=None)


def _check_moves_listed(text: str) -> None:
    """Refuse a list of moves, such as `hit, stand, double`, if what it leaves out is spoken of nowhere else."""
    for move, stem in (("double", "doubl"), ("split", "split")):
        if not re.search(rf"{stem}|\bdas\b", text):
            raise InputError(f"The rules list some moves, and {move} could be allowed or not. Add {move} or no{move}.")


def _share(figure: str) -> float:
    top, _, bottom = figure.replace("%", "/100").partition("/")
    return float(top) / (float(bottom or 1) or 1)


def _is_word(word: str, kind: type[Game[Any]]) -> bool:
    """Return whether a word is a rule by itself. One that is out of range is, since its own error says more."""
    if word in FIELD_OF or word in PRESETS or word in kind.variants:
        return True
    return re.fullmatch(r"\d+d|d\d+-\d+|\d+:\d+", word) is not None


@cache
def _titles() -> dict[str, type[Game[Any]]]:
    return {game.title.lower(): game for name, game in all_games().items() if name != USUAL_GAME}


@cache
def _literals(kind: type[Game[Any]]) -> dict[str, str]:
    """Return what headings and reports say of this game, with the word for each."""
    literals = {sentence: word for word, sentence in (SENTENCES | SPECIAL).items()}
    literals |= {text: word for word, meaning in kind.variants.items() for text in (word, meaning)}
    literals |= {f"no {word[2:]}": word for word in FIELD_OF if word.startswith("no") and word[2:] in SPECIAL}
    literals |= {title: f"game={game.name}" for title, game in _titles().items()}
    if kind not in all_games().values():
        literals |= {kind.title or kind.name: "", kind.__name__: "", OWN_RULES: ""}
    return {text.lower(): word for text, word in literals.items() if text}


@cache
def _any_literal(kind: type[Game[Any]]) -> re.Pattern[str]:
    """Return a pattern for each of this game's literals, where it is a whole clause."""
    longest_first = "|".join(map(re.escape, sorted(_literals(kind), key=len, reverse=True)))
    return re.compile(rf"(?<![^,;.]) ?({longest_first})(?:(?<=\.)|(?![^,;.]))")


@cache
def _spelt_variants(kind: type[Game[Any]]) -> dict[str, list[str]]:
    return {variant: [term.text for term in spelt_one_way(variant)] for variant in kind.variants}


def _not_a_rule(text: str, term: Term, kind: type[Game[Any]]) -> InputError:
    if term.kind == "money":
        return InputError(f"In the rules, {term.text} is money, and no rule of play. Leave out the limits and bets.")
    pauses = r"[,;+]|\. |\.$"
    clause = (re.split(pauses, text[: term.start])[-1] + re.split(pauses, text[term.start :])[0]).strip()
    word = re.split(r"[ ,;+()]", text[term.start :])[0].strip(".")
    advice = "`help(Rules)` lists the words."
    if word != clause:
        advice = f"It cannot be read from {word!r} on. {advice}"
    return unknown("rule", clause, [*kind.variants, *FIELD_OF, *PRESETS, "surrender", "resplit aces"], advice)
