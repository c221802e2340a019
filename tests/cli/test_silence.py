"""Input that would otherwise be misread or dropped, and figures that are too weak to act on."""

import json
import shlex
import subprocess

import matplotlib.image
import matplotlib.style
import openpyxl
import pandas as pd
import pytest

import bjsim
from bjsim.player.library import CHARTS
from tests.examples import COMMAND

H17 = bjsim.Strategy.from_file(CHARTS / "basic-h17.csv")


def test_the_coach_goes_by_the_indices_of_the_game_in_play(cli):
    shown = cli(
        'play --coach --count hi-lo --rules h17,ls --penetration 260 --bet 5 --rounds 1 --cards "8 A 3 7 9"', "n\nd\n"
    ).stdout
    assert "Coach:" not in shown and "+$10.00" in shown
    table = bjsim.Table(bjsim.Rules.parse("1d,enhc,nosplit"), cards="6 A 5 9 7")
    coach = bjsim.Coach(table, "hi-lo")
    coach.deal()
    coach.act("decline")
    assert coach.lesson().right == "hit"


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("run --count ko --indices illustrious-18", "not for ko"),
        ("run --rules h17 --count hi-lo --indices illustrious-18", "has h17"),
    ],
)
def test_warnings(cli, line, warning):
    assert warning in cli(f"{line} --hands 100 --no-save").stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sweep --count hi-lo --vary ramp=0:1,1:2,2:4", "Join a ramp's steps with +"),
        ('replay --cards "T 9 T 9" --actions s --strategy bogus', "bogus"),
        ("indices --out x.pdf", ".csv"),
        ("run --seed 1 --seed 2", "--seed is given as 1 and as 2"),
        ("sweep --rules h17 --vary rules=vegas-strip,european", "vary vegas-strip+h17"),
    ],
)
def test_refusals(cli, line, cause):
    assert cause in cli(line, status=2).stderr


def test_options_are_joined_and_none_is_dropped(cli):
    def figures(line):
        return json.loads(cli(f"{line} --hands 100 --format json").stdout)

    assert figures("run --rules h17 --rules ls")["rules"] == "6d,h17,ls"
    assert figures("run --count hi-lo --indices illustrious-18 --indices fab-4")["indices"] == "illustrious-18+fab-4"
    assert {
        row["decks"]
        for row in figures("sweep --vary rules=vegas-strip,downtown --decks 8 --strategy never-bust")["rows"]
    } == {8}
    assert figures("run --unit 25")["unit"] == 25
    assert "p_bust" in cli("solve --rules inf --dealer --format csv").stdout


def test_rates_are_over_the_rounds_played():
    result = bjsim.simulate(count="hi-lo", ramp="0:0,1:1", hands=1e6, seed=1)
    assert result.played_rate == pytest.approx(0.27, abs=0.02) and result.push_rate == pytest.approx(0.09, abs=0.01)


def test_what_few_rounds_cannot_show_is_withheld(cli):
    assert bjsim.simulate(hands=100, seed=1).ev_se is None
    verdict = bjsim.compare("h17", ["basic", "basic-s17"], 100, 5).summary["verdict"].iloc[1]
    assert verdict == "too close to call"
    assert "(exact" not in cli("run --count hi-lo --ramp 0:0,25:1 --precision 0.001% --hands 1e6 --no-save").stdout


@pytest.mark.slow
def test_a_counted_estimate_keeps_its_coverage():
    play = {"count": "hi-lo", "ramp": "0:1,1:2,2:4,3:8,4:12", "estimator": "expected", "jobs": 1, "penetration": "75%"}
    truth = bjsim.simulate("2d", hands=1e7, seed=1000, **play).ev
    runs = [bjsim.simulate("2d", hands=4e4, seed=seed, **play) for seed in range(200)]
    covered = sum(abs(run.ev - truth) < 1.96 * run.ev_se for run in runs)
    assert abs(covered - 190) < 3 * (200 * 0.95 * 0.05) ** 0.5


def test_a_ruined_trip_has_also_reached_its_stop_loss():
    trips = bjsim.risk(bankroll=100, stop_loss=90.01, rounds=400, trips=500, seed=1, strategy="basic")
    assert trips.stop_loss_rate == trips.ruin > 0.5


def test_natural_calls_have_their_one_meaning():
    assert bjsim.Rules.parse(["h17", "ls"]) == bjsim.Rules.parse("h17,ls")
    tags = {2: 1, 3: 1, 4: 1, 5: 1, 6: 1, 7: 0, 8: 0, 9: 0, 10: -1, "A": -1}
    assert bjsim.Count.load(tags) == bjsim.Count.load("hi-lo")
    both = bjsim.Indices.load(["illustrious-18", "fab-4"])
    assert len(both) == 22 and bjsim.Indices.load(both.to_frame()) == both
    assert len(bjsim.sweep("", {"decks": 6}, 100).summary) == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: bjsim.simulate(count="hi-lo", ramp=[1, 2, 4]),
        lambda: bjsim.simulate("", H17.to_frame().astype("string").replace("Ds", pd.NA)),
        lambda: bjsim.simulate("", 5),
        lambda: bjsim.simulate(hand=5),
        lambda: bjsim.best_ramp("no-such-folder"),
        lambda: bjsim.hand("", None, None),
    ],
)
def test_other_calls_are_refused(call):
    with pytest.raises(bjsim.InputError):
        call()


def test_two_charts_of_one_name_stay_apart(tmp_path):
    paths = [H17.save(tmp_path / "a" / "mine.csv"), tmp_path / "b" / "mine.csv"]
    bjsim.Strategy.from_file(CHARTS / "basic-s17.csv").save(paths[1])
    assert bjsim.compare("h17", paths, 100).summary.index.is_unique
    saved = bjsim.sweep("h17", {"strategy": paths}, 100).save(tmp_path / "sweep")
    assert len(json.loads((saved / "result.json").read_text())["inputs"]) == 2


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


@pytest.mark.parametrize("line", ["risk --trips 50 --rounds 10 --out saved", "solve --rules inf --out saved.csv"])
def test_a_reader_that_leaves_does_not_stop_the_saving(line, tmp_path):
    with subprocess.Popen([*COMMAND, *shlex.split(line)], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert process.returncode == 0
    assert (tmp_path / "saved.csv").exists() or (tmp_path / "saved" / "report.html").exists()


def test_a_saved_chart_is_the_same_under_any_style(tmp_path):
    usual = H17.save(tmp_path / "usual.png")
    with matplotlib.style.context(["dark_background", {"axes.formatter.use_mathtext": True}]):
        dark = H17.save(tmp_path / "dark.png")
    assert (matplotlib.image.imread(usual) == matplotlib.image.imread(dark)).all()
    assert H17.plot()._repr_png_().startswith(b"\x89PNG")
