import json
import re

import numpy as np
import pytest

import bjsim
from tests import reference
from tests.examples import figures
from tests.reference import published


@pytest.mark.parametrize("row", reference.rows("side_bets"), ids=lambda row: f"{row['bet']} {row['rules']}")
def test_exact_edges(row):
    assert bjsim.side_bet(row["bet"], row["rules"]).house_edge == pytest.approx(float(row["house_edge"]), abs=1e-6)


@pytest.mark.parametrize(
    ("words", "bets", "spots"),
    [
        ("1d,fresh", ["21+3"], 1),
        ("2d,48cards,fresh", ["lucky-ladies=1000/125/19/9/4", "match-the-dealer=9/4", "perfect-pairs=25/12/6"], 2),
        ("h17,fresh", ["buster", "lucky-lucky"], 1),
    ],
)
def test_dealt_lines_come_at_their_exact_rates(words, bets, spots):
    rounds = 2_000_000
    result = bjsim.simulate(words, "mimic-dealer", rounds, 1, side_bet=bets, spots=spots).to_dict()
    for dealt in result["side_bets"]:
        exact = bjsim.side_bet(dealt["name"], words)
        for line in dealt["lines"]:
            expected = exact.lines.loc[line["line"], "probability"] * rounds * spots
            assert abs(line["hits"] - expected) <= 4 * np.sqrt(expected * spots) + 1e-6
        assert abs(dealt["ev"] - spots * exact.ev) < 4 * dealt["ev_se"] + 1e-12
    assert result["total_ev"] == pytest.approx(result["ev"] + sum(bet["ev"] for bet in result["side_bets"]))


def test_a_side_bet_changes_no_card_and_no_thread_changes_it():
    plain = bjsim.simulate("", hands=3e5, seed=2, estimator="plain")
    one, three = (
        bjsim.simulate("", hands=3e5, seed=2, side_bet="21+3", estimator="plain", jobs=jobs) for jobs in (1, 3)
    )
    assert (one.ev, one.sd) == (plain.ev, plain.sd)
    assert figures(one) == figures(three)
    rounds = bjsim.deal("", hands=3e5, seed=2, side_bet="21+3")
    assert rounds["side_net"].mean() == pytest.approx(one.side_bets.loc["21+3", "ev"])
    assert (rounds["net"] + rounds["side_net"]).std() == pytest.approx(one.to_dict()["total_sd"])


def test_table_pays_the_same_cards_alike_and_one_deck_has_no_card_twice():
    bets = ["lucky-ladies", "21+3"]
    for row in bjsim.deal("1d", hands=400, seed=1, side_bet=bets).itertuples():
        assert len(set(row.cards.split())) == len(row.cards.split())
        assert bjsim.replay("1d", row.cards, row.actions, side_bet=bets).side_net == row.side_net


def test_a_rare_line_is_in_the_error_before_it_has_come_up():
    bet, rounds = "lucky-ladies=100000/125/19/9/4", 5000
    dealt = bjsim.simulate("", hands=rounds, seed=1, side_bet=bet).side_bets.iloc[0]
    assert dealt["ev_se"] >= 0.999 * bjsim.side_bet(bet).sd / np.sqrt(rounds)


def test_a_count_beats_over_13():
    tags, start, share, edge = published.COUNTED_SIDE_BETS["over-13"]
    play = {"count": tags, "side_bet": "over-13", "side_ramp": {0: 0, start: 1}}
    dealt = bjsim.simulate(penetration=260, hands=2e7, seed=1, **play).side_bets.iloc[0]
    assert (dealt["played_rate"], -dealt["house_edge"]) == pytest.approx((share, edge), rel=0.1)
    assert dealt["pays_from"] == start
    assert bjsim.side_bet("lucky-ladies").count == published.COUNTED_SIDE_BETS["lucky-ladies"][0]


def test_a_users_own_bet():
    def any_pair(first, second):
        return 11 if first.face == second.face else None

    exact = bjsim.side_bet(any_pair)
    assert exact.ev == pytest.approx(12 * 23 / 311 - 1)
    dealt = bjsim.simulate("", hands=1e6, seed=1, side_bet=any_pair).side_bets.iloc[0]
    assert abs(dealt["ev"] - exact.ev) < 4 * dealt["ev_se"]


def test_play_names_the_line_and_the_coach_prices_the_bet(cli):
    shown = cli('play --coach --side-bet 21+3 --bet 10 --rounds 1 --cards "9h Th Jh 8c"', "s\n").stdout
    assert "straight flush pays 40 to 1 (+$400.00)" in shown
    assert ["21+3's", "edge", "-$0.46"] in [line.split() for line in shown.splitlines()]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("side-bet 21+3=9/9", "a pay for each line"),
        ("side-bet 21+3=9/9/9/9/-1", "cannot pay -1"),
        ("side-bet 21+3=270/180/90/0/0", "Write push, or lose"),
        ("run --side-bet 21+3=1e9/9/9/9/9", "cannot pay 1e9"),
        ("run --game twentyone --side-bet 21+3", "needs playing cards"),
    ],
)
def test_a_bad_bet_is_refused_with_the_lines_expected(cli, line, cause):
    error = cli(line, status=2).stderr
    assert cause in error and "suited trips, straight flush" in error


def test_a_line_may_push_or_lose():
    assert bjsim.side_bet("21+3=270/180/90/lose/lose").house_edge == pytest.approx(0.1107, abs=5e-5)
    pushes = bjsim.side_bet("21+3=270/180/90/push/PUSH")
    assert pushes.ev == pytest.approx(-0.0213, abs=5e-5)
    matches = bjsim.replay("", "9h 9h 9c 8c", "s", side_bet="match-the-dealer=11/lose")
    assert matches.side_net == 11


def pair_bet(suited, otherwise):
    def pair(first, second):
        return 11 if first.face == second.face else suited if first.suit == second.suit else otherwise

    return pair


@pytest.mark.parametrize(
    ("suited", "otherwise", "pushes"), [(0, None, 1), ("push", None, 1), (False, False, 0), ("lose", None, 0)]
)
def test_what_a_functions_answer_means(suited, otherwise, pushes):
    pair = pair_bet(suited, otherwise)
    assert bjsim.side_bet(pair).ev == pytest.approx((12 * 23 + pushes * 72) / 311 - 1)
    assert bjsim.replay("", "9h 5c Th 2c T", "s", side_bet=pair).side_net == pushes - 1


@pytest.mark.parametrize("otherwise", [-1, 0])
def test_a_functions_zero_that_could_push_or_lose_is_refused(otherwise):
    with pytest.raises(bjsim.InputError, match='"push" for a push, and None for a loss'):
        bjsim.side_bet(pair_bet(0, otherwise))


@pytest.mark.parametrize(
    "bet", [lambda first, second: 5 if first.face == "10" else None, "perfect-pairs=push/lose/lose"]
)
def test_a_bet_that_never_wins_gets_a_warning(bet):
    with pytest.warns(bjsim.InputWarning, match="never wins"):
        bjsim.side_bet(bet)
    with pytest.warns(bjsim.InputWarning, match="never wins"):
        bjsim.simulate("nosplit", "never-bust", hands=10, side_bet=bet)


@pytest.mark.parametrize(
    ("words", "pays"),
    [
        ("2d", "19/4"),
        ("4d", "12/4"),
        ("5d", "15/3"),
        ("6d", "11/4"),
        ("8d", "14/3"),
        ("48cards", "9/4"),
        ("48cards,8d", "12/3"),
    ],
)
def test_match_the_dealer_has_the_published_pays_of_its_shoe(words, pays):
    usual = bjsim.side_bet("match-the-dealer", words)
    assert usual.ev == bjsim.side_bet(f"match-the-dealer={pays}", words).ev
    assert 0.02 < usual.house_edge < 0.05


@pytest.mark.parametrize(
    ("bet", "words"), [("match-the-dealer", "1d"), ("perfect-pairs", "inf"), ("lucky-ladies", "48cards")]
)
def test_pays_are_asked_for_where_the_usual_ones_do_not_fit(bet, words):
    with pytest.raises(bjsim.InputError, match="Give the casino's own"):
        bjsim.side_bet(bet, words)
    with pytest.raises(bjsim.InputError, match="Give the casino's own"):
        bjsim.simulate(f"{words},nosplit", "never-bust", hands=10, side_bet=bet)


def test_a_shoe_that_the_decks_cannot_hold_is_refused():
    with pytest.raises(bjsim.InputError, match="Give 6 decks or more"):
        bjsim.side_bet("21+3", "2d", shoe=[24] * 9 + [96])


def test_the_sentence_in_money_has_the_side_bets_stake_and_error():
    result = bjsim.simulate("h17", hands=1e5, seed=1, side_bet="21+3")
    figures = result.to_dict()
    loss, error = (f"${1000 * abs(figures[key]):.2f}" for key in ("total_ev", "total_ev_se"))
    assert f"$10 more on the side, and 100 rounds an hour, you can expect to lose {loss} ± {error}" in repr(result)


def test_the_table_has_its_losing_row_and_comes_before_the_count(cli):
    odds = bjsim.side_bet("21+3")
    assert odds.returns["probability"].sum() == pytest.approx(1)
    assert odds.returns["return"].sum() == pytest.approx(odds.ev)
    assert odds.returns.loc["any other", "pays"] == -1
    page = cli("side-bet 21+3").stdout
    assert page.index("any other") < page.index("count")


def test_the_odds_are_saved_as_a_report_or_as_one_table(cli, tmp_path):
    cli("side-bet 21+3 --decks 2 --out odds")
    cli("side-bet 21+3 --decks 2 --out odds.csv")
    assert (tmp_path / "odds.csv").read_bytes() == (tmp_path / "odds" / "returns.csv").read_bytes()
    assert bjsim.load("odds").to_dict() == bjsim.side_bet("21+3", "2d").to_dict()
    assert "any other" in (tmp_path / "odds" / "report.html").read_text(encoding="utf-8")
    assert "odds.csv" in cli("side-bet over-13 --out odds.csv", status=2).stderr


def test_a_bet_in_a_file_is_priced_and_dealt_and_its_mistake_is_placed(cli, tmp_path):
    (tmp_path / "pair.py").write_text(
        "def pair(first, second):\n    return 11 if first.face == second.face else None\n"
    )
    assert json.loads(cli("side-bet pair.py --format json").stdout)["ev"] == pytest.approx(12 * 23 / 311 - 1)
    assert "pair" in cli("run --side-bet pair.py --hands 1e4 --no-save").stdout
    (tmp_path / "broken.py").write_text("def pair(first, second):\n    return first.rank\n")
    assert re.search(r"line 2.*It was asked about", cli("side-bet broken.py", status=2).stderr, re.S)
