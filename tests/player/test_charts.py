"""Our own chart, written again in the layouts that people use."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings

import bjsim
from bjsim import InputError, Rules, Strategy
from bjsim.player.chart import lines_of, rows_of
from bjsim.player.differences import differing_cells
from bjsim.player.library import CHARTS
from tests.examples import charts

CHART = Strategy.from_file(CHARTS / "basic-h17.csv")
HEADER, *ROWS = lines_of(CHART)
WORDS = {"H": "Hit", "S": "Stand", "P": "Split", "Ph": "split or hit", "Dh": "Double/Hit", "Ds": "double / stand"}
WORDS |= {"Rh": "Surrender, else hit", "Rs": "surrender-stand", "Rp": "Surrender/Split"}


def text_of(lines, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(lines)
    return text.getvalue()


def relabelled(hard, soft, pair, header=HEADER):
    makers = {"hard": hard, "soft": soft, "pair": pair}
    lines = [[*names, *codes] for label, *codes in ROWS if (names := makers[label.split()[0]](label.split()[1]))]
    return [header, *lines]


def kicker(total):
    return {"12": None, "21": "T"}.get(total, str(int(total) - 11))


def in_sections():
    lines = [["Dealer hits soft 17, 6 decks"], []]
    for kind, title in (("hard", "Hard totals"), ("soft", "Soft hands"), ("pair", "Pair splitting")):
        lines += [
            [title],
            ["", *HEADER[1:]],
            *([label.split()[1], *codes] for label, *codes in ROWS if kind in label),
            [],
        ]
    return [*lines, ["H", "Hit"], ["Ds = double, else stand"]]


def with_surrender_rows():
    plain = [[label, *(code[1].upper() if code[0] == "R" else code for code in codes)] for label, *codes in ROWS]
    marks = [
        [
            f"surrender {label[5:]}" if "hard" in label else "surrender 8,8",
            *("Y" if code[0] == "R" else "" for code in codes),
        ]
        for label, *codes in ROWS
        if any(code[0] == "R" for code in codes)
    ]
    return [HEADER, *plain, *marks]


def side_by_side():
    blocks = [[[kind, *HEADER[1:]], *(row for row in ROWS if kind in row[0])] for kind in ("hard", "soft", "pair")]
    return [
        [cell for block in blocks for cell in [*(block[n] if n < len(block) else [""] * 11), ""]] for n in range(19)
    ]


LAYOUTS = {
    "semicolons": text_of([HEADER, *ROWS], ";"),
    "tabs, backwards": text_of([HEADER, *reversed(ROWS)], "\t"),
    "excel's sep line": "sep=;\n" + text_of([HEADER, *ROWS], ";"),
    "markdown": "\n".join("| " + " | ".join(line) + " |" for line in [HEADER, ["---"] * 11, *ROWS]),
    "spaces": "\n".join("  ".join(line) for line in [HEADER, *ROWS]),
    "spaces, no corner": "\n".join(
        " ".join(line) for line in relabelled(lambda t: [f"h{t}"], lambda t: [f"s{t}"], lambda c: [f"p{c}"], HEADER[1:])
    ),
    "shouting, padded": text_of([[f" {cell.upper()} " for cell in line] + ["", ""] for line in [HEADER, *ROWS]]),
    "words": text_of([HEADER, *([label, *map(WORDS.get, codes)] for label, *codes in ROWS)]),
    "ace first, as 1": text_of(
        [[line[0], "1" if line is HEADER else line[-1], *line[1:-1]] for line in [HEADER, *ROWS]]
    ),
    "ace as 11": text_of(
        relabelled(
            lambda t: [f"hard{t}"],
            lambda t: [f"soft_{t}"],
            lambda c: [f"split{c.replace('A', '11')}"],
            [*HEADER[:9], "10", "11"],
        )
    ),
    "thirteen columns": text_of(
        [[*HEADER[:10], "J", "Q", "K", "Ace"], *([*row[:10], *[row[9]] * 3, row[10]] for row in ROWS)]
    ),
    "two label columns": text_of(
        relabelled(lambda t: ["Hard", t], lambda t: ["Soft", t], lambda c: ["Pair", c], ["kind", *HEADER])
    ),
    "cards with commas": text_of(
        relabelled(lambda t: [t], lambda t: kicker(t) and [f"A,{kicker(t)}"], lambda c: [f"{c},{c}"])
    ),
    "unquoted commas": text_of(relabelled(lambda t: [t], lambda t: kicker(t) and ["A", kicker(t)], lambda c: [c, c])),
    "cards run together": text_of(
        relabelled(lambda t: [t], lambda t: kicker(t) and [f"A{kicker(t)}"], lambda c: [c.replace("T", "10") * 2])
    ),
    "s for split": text_of(relabelled(lambda t: [t], lambda t: kicker(t) and [f"A-{kicker(t)}"], lambda c: [f"s{c}"])),
    "ranges": text_of(
        relabelled(
            lambda t: {"8": ["8 or less"], "13": ["13–14"], "18": ["18+"]}.get(
                t, [t] * (t in ["9", "10", "11", "12", "15", "16", "17"])
            ),
            lambda t: [f"{t} soft"],
            lambda c: [f"{c}-{c}"],
        )
    ),
    "sections": text_of(in_sections()),
    "surrender rows": text_of(with_surrender_rows()),
    "side by side": text_of(side_by_side()),
    "transposed": text_of(zip(HEADER, *ROWS, strict=True)),
    "notes column": text_of([[*HEADER, "notes"], *([*row, "check this" * (n % 2)] for n, row in enumerate(ROWS))]),
}


def read(tmp_path, content):
    (path := tmp_path / "mine.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Strategy.from_file(path)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(tmp_path, layout):
    assert read(tmp_path, LAYOUTS[layout]) == CHART


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    assert read(tmp_path, ("Stratégie\n\n" + LAYOUTS["semicolons"]).replace("\n", line_end).encode(encoding)) == CHART


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for line in in_sections():
        book.active.append([int(cell) if cell.isdigit() else cell for cell in line])
    book.save(tmp_path / "mine.xlsx")
    assert Strategy.from_file(tmp_path / "mine.xlsx") == CHART


def test_bare_codes_and_rows_left_out_play_the_same_and_are_reported(tmp_path):
    def bare(label, code):
        return {"P": "Y", "Ph": "Y/N", "Rp": "R"}.get(code, "N") if "pair" in label else code[0]

    kept = [row for row in ROWS if row[0] not in ("hard 4", "hard 8", "hard 18", "soft 12", "soft 20", "pair 5")]
    chart = read(
        tmp_path, text_of([HEADER, *([label, *(bare(label, code) for code in codes)] for label, *codes in kept)])
    )
    assert chart == CHART
    assert len(chart.assumptions) == 6


def edited(old, new):
    text = text_of([HEADER, *ROWS])
    assert old in text
    return text.replace(old, new)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (edited("hard 9,H", "hard 9,1"), "row 7: hard 9 against 2 is '1'.*digits"),
        (edited("hard 9,H", "hard 9,X"), "row 7.*not a play"),
        (edited("hard 9,H", "hard 9,"), "row 7: hard 9 against 2 is empty"),
        (edited("hard 9,H,", "hard 9,"), "row 7.*a cell short"),
        (edited("hard 9,H,", "hard 9,H,H,"), "row 7.*a cell too many"),
        (edited("hard 13,", "# hard 13,"), "no row for hard 13"),
        (edited("hard 14,S", "hard 14,P"), "row 12.*only a pair is split"),
        (edited("hard 13", "hard 12"), "row 11: hard 12 has two answers, here and in row 10"),
        (edited("hard 13", "hrad 13"), "row 11: 'hrad 13' is not a hand"),
        (edited("pair A" + ",P" * 10, "Asse" + ",teilen" * 10), "row 39: 'Asse' is not a hand"),
        (edited("pair 9", "s9"), "row 37: 's9' could be a soft hand or a pair"),
        (edited("soft 18", "soft 7"), "Count the ace as 11"),
        (edited("pair 2", "02-Feb"), "turned into a date"),
        (edited("pair 5", "10-2"), "two cards or a range"),
        (edited("hand,2,3", "hand,3"), "no column for upcard 2"),
        (text_of(row[1:] for row in ROWS), "row 1: there are no labels"),
        (text_of([[*HEADER, "K"], *([*row, "S"] for row in ROWS)]), "row 2.*two answers"),
        ("", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a text file"),
        (b"PK\x03\x04 not really", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 80 else "",
)
def test_refusals_name_the_file_the_place_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"mine.csv.*{message}"):
        read(tmp_path, content)


@settings(max_examples=20)
@given(charts)
def test_any_chart_survives_a_data_frame(chart):
    assert Strategy.from_frame(chart.to_frame()) == chart
    assert Strategy.from_frame(chart.to_frame().reset_index()) == chart


@pytest.mark.parametrize("rules", [Rules(decks=1), Rules(game="twentyone")], ids=repr)
def test_a_solved_chart_is_saved_read_and_drawn(tmp_path, rules):
    chart = bjsim.solve(rules, "composition").strategy
    assert Strategy.from_file(chart.save(tmp_path / "chart.csv")) == chart
    for suffix, start in ((".png", b"\x89PNG"), (".svg", b"<?xml"), (".pdf", b"%PDF")):
        assert chart.save(tmp_path / f"card{suffix}").read_bytes().startswith(start)
    with pytest.raises(InputError, match="never overwritten"):
        chart.save(tmp_path / "chart.csv")


@pytest.mark.parametrize(
    "label", ["hard 16 (3+ cards)", "hard 16 of three or more", "hard 16, 3 or more cards", "16 (3+)"]
)
def test_rows_for_exact_hands_and_numbers_of_cards(tmp_path, label):
    chart = read(tmp_path, text_of([HEADER, *ROWS, [label, *"S" * 10], ["T,2", *"H" * 10]]))
    moves = {
        cards: bjsim.replay("", cards + " T T T", strategy=chart).actions
        for cards in ("T T 6 7", "T T 2 7 4", "T 4 2 7", "9 4 3 7")
    }
    assert list(moves.values()) == [("hit",), ("hit", "stand"), ("hit",), ("stand",)]


def test_a_function_is_tabulated():
    def mimic(hand, upcard):
        return "hit" if hand.total < 17 else "stand"

    def fussy(hand, upcard):
        return "split" if hand.pair == 11 else "stand" if hand.cards >= 4 or upcard == 11 else "hit"

    assert Strategy.from_function(mimic) == Strategy.from_file(CHARTS / "mimic-dealer.csv")
    assert bjsim.replay("", "2 T 3 7 2 2", strategy=fussy).actions == ("hit", "hit", "stand")
    assert bjsim.replay("", "2 A 3 7", strategy=fussy).actions == ("stand",)
    with pytest.raises(InputError, match="returned 'fold'"):
        Strategy.from_function(lambda hand, upcard: "fold")


def test_cells_differ_only_where_the_rules_let_them():
    other = rows_of(Strategy.from_file(CHARTS / "basic-s17.csv"))
    cells = [differing_cells(Rules.parse(words), rows_of(CHART), other) for words in ("ns", "ls")]
    assert [(cell.hand, cell.upcard) for cell in cells[0]] == [
        ("hard 11", "A"),
        ("soft 18", "2"),
        ("soft 19", "6"),
    ]
    assert len(cells[1]) == 6


H17 = bjsim.Strategy.from_file(CHARTS / "basic-h17.csv")


def test_a_workbooks_merged_cells_are_read_and_uncalculated_ones_refused(tmp_path):
    book = openpyxl.Workbook()
    for line in [["hand", *H17.to_frame().columns], *H17.to_frame().itertuples()]:
        book.active.append(line)
    row = H17.to_frame().index.get_loc("hard 16") + 2
    book.active.merge_cells(f"I{row}:K{row}")
    book.save(tmp_path / "merged.xlsx")
    assert bjsim.Strategy.from_file(tmp_path / "merged.xlsx") == H17
    book.active[f"B{row}"] = '=IF(1,"S","H")'
    book.save(tmp_path / "formula.xlsx")
    with pytest.raises(bjsim.InputError, match=f"B{row} holds a formula"):
        bjsim.Strategy.from_file(tmp_path / "formula.xlsx")


def test_an_aligned_markdown_chart(tmp_path):
    lines = [["hand", *H17.to_frame().columns], [":---", *[":-:"] * 10], *H17.to_frame().itertuples()]
    (tmp_path / "chart.md").write_text(
        "\n".join("| " + " | ".join(f"{cell:8}" for cell in line) + " |" for line in lines)
    )
    assert bjsim.Strategy.from_file(tmp_path / "chart.md") == H17
