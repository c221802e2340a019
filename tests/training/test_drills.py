"""The drills, with simulated learners."""

import csv
import json
import os
import pty
import random
import re
import select
import signal
import subprocess
import sys
from collections import Counter
from itertools import accumulate

import pytest

import bjsim
from bjsim import InputError, InputWarning
from bjsim.rulebook.cards import hand_of

RULES = "sp2"
WEAK = {("hard 12", "2"): "stand", ("soft 18", "9"): "stand", ("hard 11", "T"): "hit"}


@pytest.fixture
def record(tmp_path):
    return tmp_path / "record.csv"


def right_answer(sitting):
    return sitting._due[1].right


def learn(sitting, wrong=lambda problem, right: right):
    problems = []
    while problem := sitting.ask():
        sitting.answer(wrong(problem, right_answer(sitting)))
        problems.append(problem)
    return problems


def weak_learner(problem, right):
    return WEAK.get((problem.hand, problem.upcard), right)


def test_a_learner_is_asked_their_weak_hands_and_priced_as_the_solver_does(record):
    problems = learn(bjsim.drill(rules=RULES, record=record, questions=900, seed=1), weak_learner)
    later = Counter((one.hand, one.upcard) in WEAK for one in problems[600:])
    report, solved = bjsim.drill_report(rules=RULES, record=record), bjsim.solve(RULES, errors=record)
    assert later[True] > later[False] and not report.too_few
    assert set(zip(report.weakest.hand, report.weakest.upcard, strict=True)) == set(WEAK)
    assert report.cost_per_100 == pytest.approx(100 * (solved.basic_ev - solved.chart_ev), abs=1e-7)
    assert report.weakest.cost_per_100.sum() == pytest.approx(report.cost_per_100, rel=0.15)  # the rest is estimated
    again = learn(bjsim.drill(rules=RULES, record=record, questions=12, seed=2))
    assert {(one.hand, one.upcard) for one in again} >= set(WEAK)


def test_a_learner_who_never_learns_is_still_asked_new_hands(record):
    """Standing on every stiff hand misses the same cells each time."""

    def stands(problem, right):
        return "stand" if problem.hand in [f"hard {total}" for total in range(12, 17)] else right

    problems = learn(bjsim.drill(rules=RULES, record=record, questions=1500, seed=1), stands)
    chart = bjsim.solve(RULES).strategy.to_frame()
    chart.loc["hard 12":"hard 16"] = "S"
    solved, report = bjsim.solve(RULES, chart), bjsim.drill_report(rules=RULES, record=record)
    assert report.cost_per_100 == pytest.approx(100 * (solved.basic_ev - solved.chart_ev), rel=0.1)
    assert report.right_rate < 0.5 and len({(one.hand, one.upcard) for one in problems}) > 150


def test_a_miss_comes_back_soon_and_what_is_known_seldom(record):
    sitting = bjsim.drill(rules=RULES, record=record, questions=120, seed=3)
    first = sitting.ask()
    sitting.answer(next(move for move in first.moves if move != right_answer(sitting)))
    cells = [(one.hand, one.upcard) for one in learn(sitting)]
    assert 2 <= cells.index((first.hand, first.upcard)) <= 4 and len(set(cells)) > 80


@pytest.mark.parametrize(
    "game",
    [
        {"rules": "1d,es,ndas,sp2"},
        {"game": "twentyone"},
        {"rules": "nosplit", "hole_card": "2-6"},
        *(
            pytest.param({"rules": words}, marks=pytest.mark.slow)
            for words in ("spanish21", "freebet", "double-exposure")
        ),
        pytest.param({"game": "pontoon"}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_any_game_is_asked_in_real_cards_and_its_record_serves_as_errors(game, record):
    dice = random.Random(1)
    sitting = bjsim.drill(record=record, questions=300, seed=1, **game)
    for problem in learn(sitting, lambda problem, right: dice.choice([right, right, *problem.moves])):
        total = problem.hand.partition(" (")[0].split()[-2:]
        if problem.cards and total[0] in ("hard", "soft"):
            hand = hand_of(card.value for card in problem.cards)
            assert total == [("hard", "soft")[hand.soft], str(hand.total)]
    assert all(mark.cost >= 0 and (mark.cost == 0 or not mark.is_right) for mark in sitting.marks)
    solved = bjsim.solve(errors=record, **game)  # with no warning of rows that are not this player's
    assert bjsim.drill_report(record=record, **game).cost_per_100 == pytest.approx(
        100 * (solved.basic_ev - solved.chart_ev), abs=1e-6
    )


def test_the_answers_agree_with_the_card_and_the_coach(record):
    chart = bjsim.solve(RULES).strategy.to_frame()
    sitting = bjsim.drill(rules=RULES, record=record, questions=150, seed=1)
    for problem, mark in zip(learn(sitting), sitting.marks, strict=True):
        code = chart.loc[problem.hand, problem.upcard]
        assert {"double": "D", "split": "P"}.get(mark.right, mark.right[0].upper()) in code.upper()


def test_index_questions_come_on_both_sides_and_cost_more_further_off(record):
    sitting = bjsim.drill("indices", RULES, indices="illustrious-18", ramp="0:1", record=record, questions=400, seed=1)
    plays = bjsim.Indices.load("illustrious-18").to_frame().set_index(["hand", "upcard"]).sort_index()
    problems = learn(sitting, lambda problem, right: "no" if problem.hand == "insurance" else right)
    sides, costs = Counter(), {}
    for problem, mark in zip(problems, sitting.marks, strict=True):
        if (problem.hand, problem.upcard) in plays.index:
            threshold, above, below = plays.loc[problem.hand, problem.upcard]
            assert -3 <= problem.reading - threshold <= 2
            assert mark.right == (above if problem.reading >= threshold else below)
            sides[problem.reading >= threshold] += problem.hand != "insurance"
        if problem.hand == "insurance":
            costs[problem.reading] = mark.cost
    assert min(sides.values()) > 80 and costs[2] == 0 < costs[4] < costs[5] < 0.5


def test_the_count_drill_finds_a_miscount_rate(record):
    dice, tags = random.Random(1), bjsim.Count.load("hi-lo").tags

    def careless(problem, right):
        assert right == problem.reading + sum(tags[card.value - 1] for card in problem.cards)
        return right - sum(tags[card.value - 1] for card in problem.cards if dice.random() < 0.05)

    learn(bjsim.drill("count", RULES, record=record, questions=100, seed=1), careless)
    assert abs(bjsim.drill_report(rules=RULES, record=record).miscount - 0.05) < 3 * 0.009  # its standard error
    priced = bjsim.drill_report(rules=RULES, record=record, count="hi-lo", ramp="0:1,2:8").to_dict()
    assert priced["cost_per_100"] > 4 * priced["cost_per_100_se"]


@pytest.mark.parametrize("count", ["hi-lo", "ko", "halves"])
def test_the_bets_drill_goes_by_the_ramp(count, record):
    sitting = bjsim.drill("bets", RULES, count=count, ramp="0:1,2:4,4:8", unit=25, record=record, questions=41, seed=1)
    problems = learn(sitting, lambda problem, right: 25 if problem.hand == "bet" else right)
    assert len(problems) == 41 and {one.hand for one in problems} == {"bet", *["true count"] * (count != "ko")}
    for problem, mark in zip(problems, sitting.marks, strict=True):
        if problem.hand == "bet":
            assert mark.right == (200 if problem.reading >= 4 else 100 if problem.reading >= 2 else 25)
            assert mark.is_right or mark.cost > 0
        else:
            running, decks = (float(word.strip(",")) for word in problem.text.split()[2:4])
            assert mark.right == running // decks


def test_a_record_survives_a_cut_a_spreadsheet_and_company(record):
    def answers():
        return bjsim.drill_report(rules=RULES, record=record).answers

    one, other = (bjsim.drill(rules=RULES, record=record, questions=5, seed=seed) for seed in (1, 2))
    for sitting in (one, other) * 5:
        sitting.ask()
        sitting.answer("s")
    whole = record.read_bytes()
    for cut in range(6, len(whole.splitlines()[-1]), 7):
        record.write_bytes(whole[:-cut])
        with pytest.warns(InputWarning, match="cut short"):
            learn(bjsim.drill(rules=RULES, record=record, questions=1, seed=1))
            assert answers() == 10
    for encoding, separator in (("utf-8-sig", ";"), ("utf-16", "\t")):
        with record.open("w", encoding=encoding, newline="") as file:
            rows = csv.reader(whole.decode().splitlines())
            csv.writer(file, delimiter=separator).writerows([*row[-2::-1], row[-1].replace(".", ",")] for row in rows)
        learn(bjsim.drill(rules=RULES, record=record, questions=2, seed=1))
        assert answers() == 12
    elsewhere = bjsim.drill_report(rules="nosplit", record=record)
    assert elsewhere.answers == 0 and "for other games: 12 answers" in repr(elsewhere)


def test_another_file_is_never_taken_for_a_record(record):
    record.write_text("name,rules\nMine,h17\n")
    with pytest.raises(InputError, match="no record of answers"):
        bjsim.drill(record=record)
    assert record.read_text() == "name,rules\nMine,h17\n"


def test_a_pipe_answers_by_lines_and_a_report_is_saved(cli, tmp_path):
    asked = cli(f"drill --rules {RULES} --questions 4 --seed 1 --record r.csv", "stand\nwhat\nh\ns\nq\n").stdout
    assert "right of 3" in asked and "The choice is to" in asked and max(map(len, asked.splitlines()[:-2])) < 80
    report = json.loads(cli(f"drill --rules {RULES} --report --record r.csv --out mine --format json").stdout)
    assert report["answers"] == 3 and report["too_few"] and (tmp_path / "mine" / "errors.png").exists()
    assert "too few answers" in cli("report mine").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_one_key_answers_in_a_terminal_and_ctrl_c_sums_up(record):
    mine, theirs = pty.openpty()
    command = [sys.executable, "-m", "bjsim", "drill", "--rules", RULES, "--record", record]
    process, seen = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs), b""

    def wait_for(text):
        nonlocal seen
        while text not in seen:
            assert select.select([mine], [], [], 120)[0], seen
            seen += os.read(mine, 4096)

    wait_for(b"(s)tand")
    os.write(mine, b"s\x1b[A")
    wait_for(b"2/25")
    process.send_signal(signal.SIGINT)
    wait_for(b"right of 1")
    assert process.wait() == 130 and len(record.read_text().splitlines()) == 2


@pytest.mark.parametrize("kind", ["indices", "count", "bets"])
def test_a_drills_report_is_for_the_counter_that_it_drilled(record, kind):
    learn(bjsim.drill(kind, RULES, record=record, questions=12, seed=1))
    report = bjsim.drill_report(kind, RULES, record=record).to_dict()
    assert (report["count"], report["indices"]) == ("hi-lo", "solved-18")
    assert not any("Not priced" in note for note in report["notes"])


def test_wrong_bets_are_priced_with_no_option_given(record):
    sitting = bjsim.drill("bets", RULES, record=record, questions=20, seed=1)
    learn(sitting, lambda problem, right: 10 if problem.hand == "bet" else right)
    assert bjsim.drill_report("bets", RULES, record=record).cost_per_hour > 1


def test_a_beginner_is_helped_and_told_what_to_learn(cli):
    said = cli(f"drill --rules {RULES} --questions 6 --seed 1 --record r.csv", "?\n" + "s\n" * 6).stdout
    assert "Hit: take another card." in said and "right of 6" in said
    missed = set(re.findall(r"Wrong: (with .*?)\.", said))
    assert missed and missed == set(re.findall(r"To learn: (.*)\.", said))
    assert not re.search(r"against T\b", said)


def test_a_wrong_count_is_gone_through_card_by_card(record):
    sitting = bjsim.drill("count", record=record, seed=1)
    cards, mark = sitting.ask().cards, sitting.answer(99)
    counts = accumulate((2 <= card.value <= 6) - (card.value in (1, 10)) for card in cards)
    assert re.findall(r"(\w)\((.*?)\)", mark.reason) == [
        (card.face, f"{count:+d}") for card, count in zip(cards, counts, strict=True)
    ]
