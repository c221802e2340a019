"""Random index sets and rules, written in every layout that is read: they come back, or a changed one does not."""

import contextlib
import random
import warnings

import pytest

from bjsim import Indices, InputError, Rules

HARD = {"stand": range(12, 17), "double": range(8, 12), "surrender": range(14, 17)}
UPCARDS = ["2", "3", "4", "5", "6", "7", "8", "9", "T", "A"]
UNKNOWN_WORDS = ["sometimes", "maybe", "banana", "roughly", "after"]
NEGATIONS = ["don't", "never", "do not", "no"]


def draw_plays(draw):
    """Return rows as `Indices.to_frame` has them."""
    plays = {}
    for _ in range(draw.randint(2, 8)):
        move = draw.choice([*HARD, "split"])
        hand = f"hard {draw.choice(HARD[move])}" if move in HARD else "pair T"
        upcard = draw.choice(UPCARDS[5:] if move == "surrender" else UPCARDS)
        plays[hand, upcard] = [hand, upcard, draw.randint(-6, 9), move, "stand" if move == "split" else "hit"]
    return list(plays.values())


def cells_of(play, draw):
    hand, upcard, index, high, low = play
    hand = draw.choice(["T,T", "10,10", "TT", "pair T"] if hand == "pair T" else [hand, hand.split()[1]])
    upcard = draw.choice({"T": ["T", "10"], "A": ["A", "Ace"]}.get(upcard, [upcard]))
    spot = f"{hand} {draw.choice(['v', 'vs', 'vs.', 'against'])} {upcard}"
    index = draw.choice([f"{index:+}", str(index)])
    return {"hand": hand, "up": upcard, "spot": spot, "index": index, "high": high.title(), "low": low}


SENTENCES = [
    "{high} {spot} at {index}",
    "{spot}: {high} at {index} or more",
    "{spot}: {high} if TC >= {index}, otherwise {low}",
    "{spot} - normally {low}, {high} at {index}",
    "{index} or higher: {high} {spot}",
    "**{spot}**: {high} at or above {index}; {low} below",
    "{high} instead of {low} on {spot} at {index} or more",
    "{spot}: {low} rather than {high} below {index}",
    "{spot}: TC >= {index} {high}, TC < {index} {low}",
]
COLUMNS = [
    {"Hand": "{hand}", "Dealer": "{up}", "Index": "{index}", "Play": "{high}"},
    {"Spot": "{spot}", "Book play": "{low}", "Switch to": "{high}", "Count needed": "{index}"},
    {"Play": "**{spot}**", "Index": "{index}", "Action": "{high} (else {low})"},
    {"Total": "{hand}", "Upcard": "{up}", "Action": "{high}", "When": ">=", "TC": "{index}"},
    {"hand": "{hand}", "upcard": "{up}", "index": "{index}", "at_or_above": "{high}", "below": "{low}"},
]


def as_sentences(rows, draw):
    sentence = draw.choice(SENTENCES)
    mark = draw.choice(["", "- ", "{}. ", "{}) ", "#{} "])
    lines = [mark.format(number) + sentence.format(**row) for number, row in enumerate(rows, 1)]
    return [draw.choice(["", "My plays", "More plays below", "# Notes from the weekend"]), *lines]


def as_columns(rows, draw):
    columns = dict(draw.choice(COLUMNS))
    if draw.random() < 0.3:
        columns["Source"] = "Wong"
    lines = [list(columns), *([cell.format(**row) for cell in columns.values()] for row in rows)]
    if draw.random() < 0.3:
        lines = [[str(number or "#"), *line] for number, line in enumerate(lines)]
    elif draw.random() < 0.3 and len(rows) % 2 == 0:
        half = len(rows) // 2
        lines = [left + right for left, right in zip(lines, [lines[0], *lines[1 + half :]], strict=False)]
    pattern = draw.choice(["{}", "| {} |"])
    separator = draw.choice(["\t", ";"]) if pattern == "{}" else " | "
    return [draw.choice(["", "Index plays"]), *(pattern.format(separator.join(line)) for line in lines)]


def under_headings(rows, draw):
    lines = []
    for move in dict.fromkeys(row["high"] for row in rows):
        lines.append(draw.choice(["## {}", "{}:", "### {} indices"]).format(move))
        lines += ["{spot}: {index}".format(**row) for row in rows if row["high"] == move]
    return lines


def read(lines, path):
    path.write_text("\n".join(lines))
    with warnings.catch_warnings(action="ignore"):
        return sorted(Indices.load(path).to_frame().to_numpy().tolist())


@pytest.mark.parametrize("layout", [as_sentences, as_columns, under_headings])
def test_index_plays_come_back(layout, tmp_path):
    draw = random.Random(1)
    for _ in range(150):
        plays = draw_plays(draw)
        lines = layout([cells_of(play, draw) for play in plays], draw)
        assert read(lines, tmp_path / "plays.txt") == sorted(plays), lines


@pytest.mark.parametrize("layout", [as_sentences, as_columns, under_headings])
def test_a_word_put_into_a_play_is_never_passed_over(layout, tmp_path):
    draw = random.Random(2)
    for _ in range(300):
        plays = draw_plays(draw)
        rows = [cells_of(play, draw) for play in plays]
        other_plays = [move for move in ("double", "surrender", "stand") if move not in plays[0]]
        word = draw.choice([*UNKNOWN_WORDS, *NEGATIONS, *other_plays])
        cell = "index" if layout is under_headings else draw.choice(["index", "high"])
        rows[0][cell] = draw.choice(["{0} {1}", "{1} {0}"]).format(word, rows[0][cell])
        lines = layout(rows, draw)
        try:
            assert read(lines, tmp_path / "plays.txt") != sorted(plays), lines
        except InputError as refusal:
            assert ", row " in str(refusal)


PHRASES = [
    {"2d": ["double deck", "2 decks", "Two-deck"], "8d": ["8D", "eight decks", "Decks: 8"]},
    {"h17": ["dealer hits soft 17", "H17"], "s17": ["stands on all 17s", "dealer does not hit soft 17"]},
    {"6:5": ["blackjack pays 6 to 5", "6:5", "BJ 6/5"], "3:2": ["naturals pay 3:2", "3 to 2 payout"]},
    {"das": ["DAS", "double after splitting allowed"], "ndas": ["no DAS", "double after split: no"]},
    {"ls": ["late surrender", "surrender is offered"], "ns": ["no surrender", "surrender not allowed"]},
    {"rsa": ["resplit aces", "aces can be re-split"], "nrsa": ["aces cannot be resplit", "no RSA"]},
    {"d10": ["double on 10 or 11 only", "D10"], "d9": ["double 9-11", "doubling only on 9, 10 and 11"]},
    {"sp3": ["split to three hands", "rsp3"], "sp2": ["no resplitting", "split only once"]},
]


def draw_rules(draw):
    said = [draw.choice(list(choice.items())) for choice in draw.sample(PHRASES, draw.randint(1, len(PHRASES)))]
    return Rules.parse([word for word, _ in said]), [draw.choice(phrases) for _, phrases in said]


def listed(phrases, draw):
    return draw.choice([", ", "; ", ". ", " | ", "\n- "]).join(phrases)


def test_rules_come_back():
    draw = random.Random(3)
    for _ in range(300):
        rules, phrases = draw_rules(draw)
        assert Rules.parse(listed(phrases, draw)) == rules, phrases


def test_rules_that_are_run_together_come_back_or_are_refused():
    draw = random.Random(5)
    read_back = 0
    for _ in range(600):
        rules, phrases = draw_rules(draw)
        with contextlib.suppress(InputError):
            assert Rules.parse(draw.choice([" ", " and ", " / "]).join(phrases)) == rules, phrases
            read_back += 1
    assert read_back > 200


def test_a_word_put_into_a_rule_is_never_passed_over():
    draw = random.Random(4)
    for _ in range(600):
        rules, phrases = draw_rules(draw)
        words = phrases[0].split()
        words.insert(draw.randint(0, len(words)), draw.choice([*UNKNOWN_WORDS, "not", "never"]))
        try:
            assert Rules.parse(listed([" ".join(words), *phrases[1:]], draw)) != rules, words
        except InputError:
            continue
