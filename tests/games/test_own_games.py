"""A game in a user's file."""

import json
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

import bjsim
from bjsim import InputError, Rules
from bjsim.games import Casino, check
from tests.examples import Generous, figures

FILE = """
from bjsim.games import Casino

class Mine(Casino):
    def is_charlie(self, hand):
        return {}
"""
SMALL = "--game mine.py --rules 2d,nosplit"


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(FILE.format("hand.cards >= 5"))
    return tmp_path / "mine.py"


@pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
@pytest.mark.parametrize(
    "line",
    [
        "run --hands 1e4",
        "compare basic never-bust --hands 1e4",
        "sweep --vary decks=1,2 --hands 1e4",
        "deal",
        "solve",
        "hand 2,3,4,5 --up T",
        "side-bet buster",
        "strategy show basic",
        "ramp --hands 1e5",
        "indices",
        "play",
        "replay --cards '2 T 3 T 2 4 2'",
    ],
)
def test_every_command_takes_it(line, cli, mine):
    assert "mine, 2 decks" in cli(f"{line} {SMALL}").stdout


@pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
@pytest.mark.slow
def test_a_saved_result_opens_without_its_file_and_runs_none(cli, mine, tmp_path):
    (tmp_path / "tables.csv").write_text("name,rules,penetration,min\nOne,2d nosplit,60%,10\n")
    cli("scout tables.csv --bankroll 9000 --indices none --hands 1e5 --game mine.py --out scouted")
    printed = cli(f"run {SMALL} --count hi-lo --hands 1e5 --out saved").stdout
    assert "--game " + str(mine) in (tmp_path / "saved" / "report.html").read_text().replace("mine.py", str(mine), 1)
    mine.write_text("raise SystemExit('it ran')")
    assert cli("report saved --out again").stdout == printed
    assert "rules of its own" in cli("report scouted").stdout
    assert "cut at 52 of 104" in cli("ramp saved --ramp 0:1,2:4 --penetration 50%").stdout
    assert "as --from, with --game" in cli("ramp saved", status=2).stderr  # so short a run has to be dealt again
    with pytest.raises(InputError, match="runs no code"):
        _ = bjsim.load("saved").rules
    stored = json.loads((tmp_path / "saved" / "result.json").read_text())
    del stored["own_game"]
    (tmp_path / "saved" / "result.json").write_text(json.dumps(stored | {"game": "mine.py"}))
    (tmp_path / "rules.toml").write_text('game = "mine.py"')
    for line in ("report saved", "solve --rules rules.toml"):
        assert "it ran" not in cli(line, status=2).stderr


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("hand.card >= 5", r"mine.py, line 6: AttributeError: .*card"),
        ("hand.cards >=", r"mine.py, line 6: SyntaxError"),
        ("'yes'", r"mine.py, line 5: is_charlie returned 'yes'. It must return True or False"),
        ("True\n    def plays(self, position): ...", "overrides plays, which is not a rule that a game may change"),
        ("True\n    def win_pay(self, position): return 2", r"line 7: win_pay is no rule.*Did you mean 'win_pays'"),
        ("True\n    @property\n    def bonus(self): return 2", r"line 7: bonus is no rule.*The rules are: pack"),
        ("True\n    decks = 2", "sets decks, which nothing reads. Put it in defaults"),
        ("True\n    default = {'decks': 2}", "Did you mean 'defaults'"),
        ("False\n    def result(self, position, dealer): return -0.5", r"line 7: result returned -0.5.*1, 0 or -1"),
        ("False\n    def win_pays(self, position): return float('nan')", "line 7: win_pays returned nan"),
        ("False\n    def natural_pays(self): return -1", "line 7: natural_pays returned -1"),
        ("False\n    def dealer_outcome(self, hand): return 'long'", "line 7, in dealer_outcome.*define result"),
        ("True\nclass Other(Casino): ...", "must have one game.*It has Mine and Other"),
    ],
)
def test_a_mistake_is_named_by_its_line(body, message, mine):
    mine.write_text(FILE.format(body))
    with pytest.raises(InputError, match=message):
        bjsim.solve(game=mine)


def test_a_rule_that_changes_its_mind_fails_the_contract():
    answers = iter(range(10**9))

    class Moody(Casino):
        def is_charlie(self, hand):
            return hand.total == 12 and next(answers) % 7 == 0

    with pytest.raises(InputError, match="does not meet the contract"):
        check(Moody, "nosplit")


def test_an_edited_file_is_solved_again(mine):
    before = bjsim.simulate("inf,nosplit", hands=100, estimator="expected", game=mine).ev
    mine.write_text(FILE.format("hand.cards >= 6"))
    assert bjsim.simulate("inf,nosplit", hands=100, estimator="expected", game=mine).ev < before - 0.01


def test_a_class_that_is_patched_at_run_time_spoils_nothing_for_another_process():
    script = """
import bjsim, bjsim.games, sys
if sys.argv[1:]:
    bjsim.games.Casino.dealer_draws = lambda self, hand: hand.total < 16
print(bjsim.simulate("inf,nosplit,d10-12", hands=100, estimator="expected").ev)
"""
    patched, clean = (float(subprocess.check_output([sys.executable, "-c", script, *more])) for more in (["1"], []))
    assert clean == pytest.approx(bjsim.solve("inf,nosplit,d10-12").chart_ev, abs=1e-8)
    assert abs(patched - clean) > 0.001


def test_it_travels_to_workers_that_lack_its_file(mine):
    rules = Rules.parse("nosplit", game=mine)
    mine.unlink()
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        elsewhere = bjsim.simulate(rules, hands=1e5, seed=1, executor=pool, jobs=1)
    assert figures(elsewhere) == figures(bjsim.simulate(rules, hands=1e5, seed=1))


def test_solve_says_what_a_change_is_worth():
    by_rule = bjsim.solve("h17,nosplit,4:3", game=Generous).by_rule
    assert list(by_rule.index[1:]) == ["h17", "4:3", "nosplit", "the rules of generous"]
    assert by_rule.loc["4:3", "effect"] == pytest.approx(-0.0453 / 6, abs=1e-5)
    assert by_rule["ev"].iloc[-2] == pytest.approx(bjsim.solve("h17,nosplit,4:3").ev)


def _pay_by_helper(game):
    return game.odds


def test_a_class_with_methods_and_no_rule_is_refused_but_a_rules_helpers_are_not():
    class Idle(Casino):
        def bonus(self):
            return 2

    class Helped(Casino):
        author = "Ada"

        def win_pays(self, position):
            return self._by_name()

        def _by_name(self):
            return _pay_by_helper(self)

        @property
        def odds(self):
            return 2

    with pytest.raises(InputError, match="bonus is no rule of Idle"):
        check(Idle)
    assert bjsim.replay("", "T 9 T 9", "s", game=Helped).net == 2


def test_a_game_is_as_it_is_at_the_call(monkeypatch):
    class Varying(Casino):
        def is_charlie(self, hand):
            return hand.cards >= int(os.environ["CHARLIE"])

    monkeypatch.setenv("CHARLIE", "5")
    kept = Rules.parse("inf,nosplit", game=Varying)
    for cards in (5, 6, 5):
        monkeypatch.setenv("CHARLIE", str(cards))
        words = f"inf,nosplit,charlie{cards}"
        table = bjsim.Table(kept, cards="2 T 2 9 3 4")
        table.deal(), table.act("hit"), table.act("hit")
        assert table.hint().ev == pytest.approx(bjsim.hand(words, "2,2,3,4", "T").ev)
        expected = bjsim.solve(words).chart_ev
        assert bjsim.solve("inf,nosplit", game=Varying).chart_ev == pytest.approx(expected)
        assert bjsim.simulate(kept, hands=100).ev == pytest.approx(expected)
