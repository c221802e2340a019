"""Every answer states the player that it is for, and keeps its warnings."""

import pytest

import bjsim

KO = "--count ko --ramp=-4:1,0:4 --rules nosplit"
STATED = "ko as a running count from -20"


@pytest.mark.parametrize(
    "line",
    [
        f"run {KO} --hands 1e3 --no-save",
        f"compare basic basic {KO} --hands 1e3 --no-save",
        f"sweep --vary spots=1 {KO} --hands 1e3 --no-save",
        f"deal {KO}",
        f"ramp {KO} --hands 1e3",
        f"strategy show basic {KO}",
        "play --count ko --rules nosplit",
    ],
    ids=lambda line: line.split()[0],
)
def test_a_page_says_where_the_count_starts(cli, line):
    assert STATED in cli(line).stdout
    assert "running count from 0" in cli(f"{line} --start 0").stdout


def test_a_card_says_it_too():
    card = bjsim.solve("nosplit,inf").strategy.plot(ramp="0:1,1:4", unit=25, count="ko", rules="6d")
    text = " ".join(text.get_text().replace("\n", " ") for text in card.axes[0].texts)
    assert STATED in text and "+1 for 2 3 4 5 6 7; -1 for T A" in text and "+1 or more $100" in text


def test_a_start_shifts_every_count_alike():
    usual = bjsim.simulate("", count="ko", ramp="-5:1,-4:4", hands=1e5, seed=1)
    shifted = bjsim.simulate("", count="ko", start=0, ramp="15:1,16:4", hands=1e5, seed=1)
    assert (usual.ev, usual.to_dict()["start"], shifted.to_dict()["start"]) == (shifted.ev, -20, 0)


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"count": "hi-lo", "start": 4}, "`start=` has no effect"),
        ({"count": "hi-lo", "enter": 1, "others": 0}, "empty table"),
        ({"walk_minutes": 3}, "no effect without `abandon=`"),
    ],
)
def test_a_result_keeps_its_warnings(options, warning, tmp_path):
    with pytest.warns(bjsim.InputWarning, match=warning):
        result = bjsim.simulate("nosplit", "never-bust", 100, **options)
    (kept,) = result.to_dict()["warnings"]
    assert warning in kept and warning in repr(result)


def test_a_warning_is_in_the_report_and_is_said_again_on_opening(cli, tmp_path):
    assert cli("run --walk-minutes 3 --hands 100 --out saved").output.count("has no effect") == 1
    assert "has no effect" in (tmp_path / "saved" / "report.html").read_text(encoding="utf-8")
    assert "has no effect" in cli("report saved").stderr


def test_walking_takes_its_time():
    options = {"count": "hi-lo", "ramp": "0:1,2:4", "abandon": -1, "hands": 3e5, "seed": 1}
    result = bjsim.simulate(walk_minutes=6, **options)
    figures = result.to_dict()
    assert figures["rounds_per_hour"] / 100 + figures["walks_per_hour"] * 6 / 60 == pytest.approx(1)
    assert figures["win_per_hour"] == pytest.approx(10 * result.ev * figures["rounds_per_hour"])
    assert 0.5 < figures["walks_per_hour"] / figures["rounds_per_hour"] * result.rounds / figures["shoes"] < 1
    priced = bjsim.price_ramp(result, "0:1,2:4", walk_minutes=6).to_dict()
    assert (priced["walks_per_hour"], priced["warnings"]) == (pytest.approx(figures["walks_per_hour"]), [])


@pytest.mark.filterwarnings("ignore:.*too noisy")
def test_scout_says_what_it_understood_and_watches_no_empty_table():
    tables = [
        {"name": "Empty", "rules": "6d ls", "pen": "5/6", "min": 10, "others": 0},
        {"name": "Machine", "rules": "csm", "min": 10, "others": 0},
    ]
    options = {"indices": "illustrious-18", "hands": 3e5, "seed": 1}
    with pytest.warns(bjsim.InputWarning, match="Nobody deals to an empty table"):
        watching = bjsim.scout(tables, 30000, enter=1, **options)
    empty, machine = watching.to_dict()["tables"]
    assert empty["win_per_hour"] == bjsim.scout(tables, 30000, **options).summary["win_per_hour"]["Empty"]
    assert machine["win_per_hour"] == pytest.approx(-0.004 * 10 * 209, rel=0.1)
    for words in (
        "S17, 3:2, DAS, LS, cut at 260",
        "half-deck estimates, 18 indices",
        "counting cannot win",
        "best ramp for the table's spread",
    ):
        assert words in repr(watching)
