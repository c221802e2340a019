"""What a short record says of the hands that it never asked."""

import pytest

import bjsim
from bjsim.rulebook.cards import hand_of


def never_busts(problem, right, hand):
    return "hit" if hand.total <= (17 if hand.soft else 11) else "stand"


def mimics_the_dealer(problem, right, hand):
    return "hit" if hand.total <= 16 else "stand"


def never_doubles(problem, right, hand):
    if right != "double":
        return right
    return "stand" if hand.soft and hand.total >= 18 else "hit"


def stands_on_stiffs(problem, right, hand):
    return "stand" if right == "hit" and not hand.soft and hand.total >= 12 else right


def never_splits(problem, right, hand):
    if right != "split":
        return right
    stands = hand.total >= 17 or (hand.total >= 12 and not hand.soft and problem.upcard in "23456")
    return "stand" if stands else "hit"


def drilled(learner, path, questions, seed):
    drill = bjsim.drill(record=path, questions=questions, seed=seed)
    while problem := drill.ask():
        drill.answer(learner(problem, drill._due[1].right, hand_of(card.value for card in problem.cards)))
    return path


def true_cost(learner):
    """From the learner's own chart, which the drill has no part in."""
    basic = bjsim.solve("").strategy.to_frame()
    words = {"H": "hit", "S": "stand", "D": "double", "P": "split"}

    def play(hand, upcard):
        column = {10: "T", 11: "A"}.get(upcard, str(upcard))
        paired = {10: "T", 11: "A"}.get(hand.pair, hand.pair)
        code = basic.loc[f"pair {paired}" if hand.pair else f"{'soft' if hand.soft else 'hard'} {hand.total}", column]
        move = learner(type("Problem", (), {"upcard": column}), words[code[0]], hand)
        return code if move == words[code[0]] else move

    solved = bjsim.solve("", play)
    return solved.basic_ev - solved.chart_ev


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("learner", [never_busts, mimics_the_dealer, never_doubles, stands_on_stiffs, never_splits])
def test_a_hundred_answers_give_the_cost_within_a_third(learner, seed, tmp_path):
    solved = bjsim.solve(errors=drilled(learner, tmp_path / "record.csv", 100, seed))
    figures, truth = solved.to_dict(), true_cost(learner)
    assert solved.basic_ev - solved.chart_ev == pytest.approx(truth, rel=1 / 3)
    assert figures["chart_ev_low"] < solved.basic_ev - truth < figures["chart_ev_high"]


def test_an_estimate_is_never_called_exact_and_a_plan_keeps_it(cli, tmp_path):
    record = drilled(never_busts, tmp_path / "record.csv", 100, 1)
    printed = cli(f"solve --errors {record}").stdout
    assert "Exact" not in printed and "estimated from like hands" in printed
    report = bjsim.drill_report(record=record).to_dict()
    assert report["cost_per_hour_low"] < report["cost_per_hour"] < report["cost_per_hour_high"]
    run = bjsim.simulate(errors=record, hands=1e5, seed=1)
    assert "estimated from like hands" in repr(run) and run.ev < -0.04
    assert bjsim.simulate(like=run.save(tmp_path / "plan"), hands=1e5, seed=1).ev == run.ev


def test_a_player_who_is_always_right_is_estimated_to_be(tmp_path):
    solved = bjsim.solve(errors=drilled(lambda problem, right, hand: right, tmp_path / "record.csv", 100, 1))
    assert solved.chart_ev == pytest.approx(solved.basic_ev, abs=1e-9)


def test_a_list_without_times_is_complete(tmp_path):
    (tmp_path / "mine.csv").write_text("hand,upcard,right,answer\nhard 16,7,hit,stand\n")
    chart = bjsim.solve("").strategy.to_frame()
    chart.loc["hard 16", "7"] = "S"
    solved = bjsim.solve(errors=tmp_path / "mine.csv")
    assert solved.chart_ev == pytest.approx(bjsim.solve("", chart).chart_ev, abs=1e-5)
    assert "chart_ev_low" not in solved.to_dict()
