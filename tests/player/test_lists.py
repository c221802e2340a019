"""Lists of index plays and of tables, as people bring them. What is not understood is named."""

import re

import openpyxl
import pytest

import bjsim
from bjsim import InputError, InputWarning, Rules
from bjsim.player.library import CHARTS
from bjsim.player.reading.tables import read_tables


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "list.txt").write_text(text.replace(" / ", "\n"), encoding="utf-8")
        return tmp_path / "list.txt"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "|Spot|Book play|Switch to|Count needed| / |14 v T|hit|stand|7 or more| / |10,10 v 5|stand|split|5 or more|",
        "Hand,Basic,Deviation,Index / 14 v T,H,S,+7 / TT v 5,S,P,+5",
        "14 vs T: stand (vs basic hit) at 7 / TT vs 5: split (versus basic stand) at 5 or more",
        "Hand,Dealer,Index,Without,With / 14,T,7,hit,stand / TT,5,5,stand,split",
        "Hand,Dealer,Index,With,Without / 14,T,7,stand,hit / TT,5,5,split,stand",
        "What|Was|Now|When / 14 v T|hit|stand|7+ / TT v 5|stand|split|5+",
        "Stand on 14 against a ten from +7 or more / Split tens v 5 at TC >= 5",
        "14 v T: normally hit, stand at 7 / TT v 5: split at 5, else stand",
        "#1 14 v T stand at 7, hit below / #2 TT v 5: stand -> split +5",
    ],
)
@pytest.mark.filterwarnings("error")
def test_whichever_play_is_named_first(saved, text):
    plays = bjsim.Indices.load(saved(text)).to_frame().to_numpy().tolist()
    assert plays == [["hard 14", "T", 7, "stand", "hit"], ["pair T", "5", 5, "split", "stand"]]


@pytest.mark.filterwarnings("error")
def test_an_index_that_runs_against_the_solvers_gets_a_warning(saved, cli):
    path = saved("hand,upcard,index,at_or_above,below / hard 14,T,7,hit,stand")
    with pytest.warns(InputWarning, match="hard 14 against T .* high counts favour stand"):
        bjsim.simulate("", count="hi-lo", indices=path, hands=100)
    assert "high counts favour stand" in cli(f"strategy show {path}").stderr
    bjsim.Coach(bjsim.Table(), "hi-lo", bjsim.Indices.load("illustrious-18").to_frame())


@pytest.mark.parametrize(
    ("read", "text", "named"),
    [
        (bjsim.Indices.load, "Hand,Dealer,Index,Decks / 16,T,0,six", "'Decks' is not used"),
        (read_tables, "name,rules,pen,min,Smoking / A,h17,75%,10,no", "'Smoking' is not used"),
    ],
)
def test_nothing_is_dropped_in_silence(saved, read, text, named):
    with pytest.warns(InputWarning, match=named):
        read(saved(text))


BASIC = (CHARTS / "basic-s17.csv").read_text()
TABLES = "name,rules,pen,min / A,h17,75%,10"


@pytest.mark.parametrize(
    ("read", "text", "named"),
    [
        (bjsim.Indices.load, "16 v T: 0 / Splitting tens pays at +5 if he shows a five", "row 2: 'Splitting"),
        (bjsim.Indices.load, "16 v T: 0 / 15 v T: +4 sometimes", "row 2: Unknown word 'sometimes'"),
        (bjsim.Indices.load, "Hand,Index,Note / 16 v T,0,but never with three cards", "row 2: Unknown word 'three'"),
        (bjsim.Indices.load, "Main|Seuil|Action / Assurance|TC >= +3|Prendre / 16 vs 10|TC >= 0|Rester", "row 2"),
        (bjsim.Count.load, "card,tag / 2-6,1 / 7-9,0 / T,-1 / A,-1 / red seven,1", "row 6: 'red seven 1'"),
        (bjsim.Strategy.from_file, BASIC + "Surrender 16 vs 9 and 10", "holds a play"),
        (bjsim.Strategy.from_file, BASIC + "Always take insurance", "holds a play"),
        (read_tables, TABLES + " / B h17 75% 10", "row 3: 'B h17"),
        (read_tables, TABLES + " / All of these pay 6:5", "row 3: 'All of these"),
        (read_tables, "name,rules,pen,min,players at table / A,h17,75%,10,3", "could count you or not"),
        (read_tables, "name,rules,pen,min,Notes / A,h17,75%,10,even money blackjack at night", "under 'Notes'"),
        (read_tables, "name,rules,pen,min,Notes / A,h17,75%,10,OBO on some tables", "under 'Notes'"),
        (read_tables, "name,rules,pen,min,Notes / A,h17,75%,10,no surrender on weekends", "under 'Notes'"),
        (read_tables, "name,rules,pen,min,Not allowed / A,h17,75%,10,DAS", "under 'Not allowed'"),
        (read_tables, "name,rules,pen,min,Insurance pays / A,h17,75%,10,3:1", "under 'Insurance pays'"),
        (read_tables, "name,rules,pen,min,DAS and RSA / A,h17,75%,10,no", "under 'DAS and RSA'"),
        (read_tables, "name,rules,pen,min,Oddities / A,h17,75%,10,d10", "under 'Oddities'"),
        (read_tables, "name,rules,pen,min,others (with me) / A,h17,75%,10,3", "under 'others .with me.'"),
        (read_tables, "name,rules,pen,min,expenses (a day) / A,h17,75%,10,90", "under 'expenses .a day.'"),
        (read_tables, "name,rules,pen (% cut off),min / A,h17,25%,10", "no column for penetration"),
        (read_tables, "Spanish 21 tables / " + TABLES, "row 1: .* speaks of rules"),
        (bjsim.Indices.load, "16 v 10: 0 / 11 v A: double at +1 (S17)", "row 2: .* only for a game with 's17'"),
        (read_tables, TABLES + " / B,ds,75%,10 / C,nds,75%,10", "row 2: some tables have DAS"),
    ],
)
def test_what_bears_on_a_figure_is_read_or_refused(saved, read, text, named):
    with pytest.raises(InputError, match=named):
        read(saved(text))


def test_a_chart_may_say_what_it_does_already(saved):
    notes = "Never take insurance\nDh = double if allowed, otherwise hit\nDealer stands on soft 17\n"
    assert bjsim.Strategy.from_file(saved(BASIC + notes)) == bjsim.Strategy.from_file(CHARTS / "basic-s17.csv")


def test_a_bar_between_two_cards_and_totals_that_no_hand_has(saved):
    text = re.sub(r"pair (.)", r"\1|\1", BASIC) + "hard 1" + ",H" * 10
    assert bjsim.Strategy.from_file(saved(text)) == bjsim.Strategy.from_file(CHARTS / "basic-s17.csv")


def test_where_some_tables_say_ds_the_others_have_none(saved):
    silent, marked = read_tables(saved(TABLES + " / B,h17 ds,75%,10"))
    assert (silent.rules.double_after_split, marked.rules.double_after_split) == (False, True)
    assert "taken not to" in silent.notes[0] and not marked.notes


def test_a_workbooks_hidden_rows_are_not_read(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["hand", "old", "upcard", "index"], [16, 1, 10, 0], [15, 2, 10, 4]):
        workbook.active.append(row)
    workbook.active.row_dimensions[2].hidden = True
    workbook.active.column_dimensions["B"].hidden = True
    workbook.save(tmp_path / "plays.xlsx")
    with pytest.warns(InputWarning, match="hidden rows and columns are not read"):
        plays = bjsim.Indices.load(tmp_path / "plays.xlsx")
    assert plays.to_frame().to_numpy().tolist() == [["hard 15", "T", 4, "stand", "hit"]]


@pytest.mark.parametrize("by_total", [False, True])
def test_a_long_chart_with_columns_for_soft_and_pair(saved, by_total):
    chart = bjsim.Strategy.from_file(CHARTS / "basic-s17.csv")
    lines = ["player,soft,pair,dealer,action"]
    for (hand, upcard), code in chart.to_frame().stack().items():
        kind, value = hand.split()
        is_soft = kind == "soft" or hand == "pair A"
        if kind == "pair" and by_total:
            value = {"A": 12, "T": 20}.get(value) or 2 * int(value)
        lines.append(f"{value},{is_soft},{kind == 'pair'},{upcard},{code}")
    assert bjsim.Strategy.from_file(saved("\n".join(lines))) == chart


@pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
@pytest.mark.parametrize(
    ("heading", "cell", "words", "cut"),
    [
        ("Pen", "0.75", "2d", 78),
        ("cut", "83%", "6d", 259),
        ("cut", "5/6", "6d", 260),
        ("cut", "260", "6d", 260),
        ("cut", "1.5", "6d", 234),
        ("cut", "1", "6d", 260),
        ("Cut (decks)", "0.9", "2d", 57),
        ("Decks cut off", "1½", "8d", 338),
        ("Decks cut off", "1 1/2", "8d", 338),
        ("Decks cut off", "½", "2d", 78),
        ("Decks cut off", "0,75", "2d", 65),
        ("Cut off", "25%", "6d", 234),
        ("Pen", "4½/6", "6d", 234),
        ("Pen", "6.5/8", "h17", 338),
        ("Pen", "7/8", "2d", 91),
        ("Pen", "", "csm", None),
    ],
)
def test_the_ways_to_write_a_cut(saved, heading, cell, words, cut):
    (table,) = read_tables(saved(f"name;rules;{heading};min / A;{words};{cell};10"))
    assert table.rules.cut == cut


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,rules,cut,min / A,2d h17,0.9,10", "'penetration' or 'decks cut off'"),
        ("name,rules,cut,min / A,2d h17,0.75,10", "'penetration' or 'decks cut off'"),
        ("name,rules,cut,min / A,6d h17,25%,10", "'penetration' or 'decks cut off'"),
        ("name,rules,decks,pen,min / A,h17,,75%,10", "decks is empty"),
        ("name,rules,cut,min / A,6d h17,1.5/6,10", "'penetration' or 'decks cut off'"),
        ("name,rules,pen,min / A,6d h17,75,10", "Write 75%, or 75/312"),
        ("name,rules,decks,pen,min / A,6d,8,75%,10", "the rules have 6 decks, and the column has 8"),
        ("name,rules,pen,min / A,6d 80%,75%,10", "the rules have a cut of 80%"),
    ],
)
def test_a_table_with_two_meanings_is_refused(saved, text, cause):
    with pytest.raises(InputError, match=f"row 2: .*{cause}"):
        read_tables(saved(text))


@pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
def test_a_wordy_note_does_not_make_a_csv_spaced_text(saved):
    (table,) = read_tables(saved("name,rules,pen,min,Notes / A,h17,75%,10," + "a nice place " * 20))
    assert (table.name, table.minimum) == ("A", 10)


def test_what_is_assumed_of_a_table_stays_with_it(saved):
    first, second = read_tables(saved("name,rules,pen,min / A,h17,6.5/8,10 / B,6d,75%,10"))
    assert "of 8 decks" in first.notes[0] and not second.notes


def test_rules_in_columns_of_their_own_and_names_with_a_hash(saved):
    header = "Table,Number of decks,Rules,BJ pays,Surrender,DAS,Decks cut off,Min,Max,Other seats"
    rows = '# a comment / #1,2,h17,3:2,no,yes,0.75,$25,2.000,1 / #2,8,h17,6:5,yes,no,1.5,15,"1.000,00",3'
    assert [table[1:6] for table in read_tables(saved(f"{header} / {rows}"))] == [
        ("#1", Rules.parse("2d,h17", penetration="65/104"), 25, 2000, 1),
        ("#2", Rules.parse("8d,h17,6:5,ls,ndas", penetration=338), 15, 1000, 3),
    ]
    with pytest.raises(InputError, match="row 2: under 'BJ pays'"):
        read_tables(saved(f"{header} / A,2,h17,well,no,yes,0.75,25,500,1"))


@pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
@pytest.mark.parametrize(
    ("heading", "cell", "words"),
    [
        *(("Location", "Downtown", ""), ("Notes", "Downtown", ""), ("Seen at", "10:30", "")),
        *(("Side bet pays", "25:1", ""), ("Notes", "6:5", "6:5"), ("Variant", "Spanish 21", "spanish21")),
        *(("Surrender (early)", "yes", "es"), ("Surrender", "-", ""), ("RSA (y/n)", "1", "rsa")),
        *(("Split aces", "hit", "hsa"), ("BJ pays", "even money", "1:1"), ("Double on", "9-11", "d9")),
        *(("Resplit", "no", "sp2"), ("Insurance pays", "2:1", ""), ("Style", "Downtown", "")),
    ],
)
def test_a_columns_heading_decides_whether_its_cell_is_a_rule(saved, heading, cell, words):
    (table,) = read_tables(saved(f"name,rules,pen,Min ($),{heading} / A,h17,75%,10,{cell}"))
    assert table.rules == Rules.parse(f"{words},h17")


@pytest.mark.parametrize(("value", "shown_as"), [(75, '0"%"'), (0.75, "0%")])
def test_a_workbooks_percentage_is_the_one_that_it_shows(tmp_path, value, shown_as):
    workbook = openpyxl.Workbook()
    for row in (["name", "rules", "pen", "min"], ["A", "6d", value, 10]):
        workbook.active.append(row)
    workbook.active["C2"].number_format = shown_as
    workbook.save(tmp_path / "tables.xlsx")
    assert read_tables(tmp_path / "tables.xlsx")[0].rules.cut == 234


@pytest.mark.parametrize("rules", ["6d h17", "6d,h17"])
def test_a_name_that_follows_the_rules_is_never_taken_for_one(tmp_path, rules):
    (tmp_path / "tables.csv").write_text(f"pen,min,rules,name\n75%,10,{rules},Atlantic City\n")
    (table,) = read_tables(tmp_path / "tables.csv")
    assert (table.name, str(table.rules)) == ("Atlantic City", "6d,h17")


@pytest.mark.parametrize(
    "text",
    [
        "Stand 12 vs 2 at +3\nDouble 10 vs A at +4\n",
        "Your hand;Dealer;Index\n12;2;+3\n10;A;+4\n",
        "hand,2,3,4,5,6,7,8,9,T,A\nhard 12,3+,,,,,,,,,\nhard 10,,,,,,,,,,4+\n",
    ],
)
def test_index_lists_as_people_write_them(text, tmp_path):
    (tmp_path / "plays.txt").write_text(text)
    plays = bjsim.Indices.load(tmp_path / "plays.txt").to_frame().to_numpy().tolist()
    assert plays == [["hard 12", "2", 3, "stand", "hit"], ["hard 10", "A", 4, "double", "hit"]]
