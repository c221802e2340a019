"""The return table."""

from pathlib import Path

import numpy as np
import pytest

import bjsim
from tests import reference

PLAYERS = {
    "flat": {"rules": "h17,ls"},
    "counter": {"count": "hi-lo", "ramp": "0:1,2:4"},
    "sits out": {"count": "hi-lo", "ramp": "0:0,1:2"},
    "two spots": {"spots": 2},
    "others and a side bet": {"others": 2, "side_bet": "21+3"},
    "spanish": {"rules": "spanish21,nosplit"},
    "pontoon": {"game": "pontoon"},
    "twentyone": {"game": "twentyone"},
    "plain": {"estimator": "plain"},
}


POLICY = bjsim.Policy(
    act=lambda view: np.where(view.legal[:, 6], 6, view.total < 13),
    bet=lambda view: 1 + (view.unseen[:, 4] < view.unseen[:, 5]),
    vectorized=True,
)


@pytest.mark.parametrize("rules", ["6d,s17,sp2,fresh", "6d,h17,sp2,fresh"])
def test_the_chance_of_each_net_is_the_published_one(rules):
    rounds = 20_000_000
    returns = bjsim.simulate(rules, "composition", rounds, seed=1).returns
    chances = returns.groupby("net")["frequency"].sum()
    published = {
        float(row["net"]): float(row["chance"]) for row in reference.rows("round_nets") if row["rules"] == rules
    }
    assert set(chances.index) == set(published)
    for net, chance in published.items():
        assert chances[net] == pytest.approx(chance, abs=reference.net_tolerance(net, chance, rounds))


@pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
@pytest.mark.parametrize("options", [*PLAYERS.values(), {"strategy": POLICY}], ids=[*PLAYERS, "policy"])
def test_the_table_accounts_for_every_round_and_all_the_money(options):
    result = bjsim.simulate(hands=50_000, seed=1, **options)
    returns = result.returns
    assert returns.index.is_unique
    assert returns["rounds"].sum() == result.rounds
    assert returns["return"].sum() == pytest.approx(result.plain_ev, abs=1e-12)


def test_each_name_has_the_rounds_of_the_log_that_it_describes():
    options = {"rules": "h17,ls", "hands": 30_000, "seed": 2}
    rounds = bjsim.simulate(**options).returns["rounds"]
    log = bjsim.deal(**options)
    moves = log["actions"].fillna("")
    split = moves.str.contains("p")
    doubled = moves.str.contains("d") & ~split
    assert rounds["Natural"] == (log["net"] == 1.5).sum()
    assert rounds["Surrender"] == moves.str.contains("r").sum()
    assert rounds["Doubled win"] == (doubled & (log["net"] == 2)).sum()
    assert rounds["Doubled push"] == (doubled & (log["net"] == 0)).sum()
    assert rounds["Bust"] == (moves.str.endswith("h") & ~split & (log["net"] == -1)).sum()
    for net, count in log[split]["net"].value_counts().items():
        assert rounds[f"Split, net {net:+g}" if net else "Split, net 0"] == count


def test_the_table_is_in_the_report_and_an_older_result_says_why_it_has_none(tmp_path):
    folder = bjsim.simulate("ls", hands=1e5, seed=1).save(tmp_path)
    report = (folder / "report.html").read_text(encoding="utf-8")
    assert all(name in report for name in ("The return table", "Doubled win", "Surrender", "Split, net +2"))
    assert bjsim.load(folder).returns["frequency"].sum() == pytest.approx(1)
    with pytest.raises(bjsim.InputError, match="saved before bjsim 2"):
        _ = bjsim.load(Path(__file__).parents[1] / "formats" / "3" / "run").returns
