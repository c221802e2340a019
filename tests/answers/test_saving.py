import csv
import html
import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import bjsim
from bjsim import InputError, Strategy
from bjsim.engine.runner.sums import Sums
from bjsim.work.running import Runner
from tests.examples import COMMAND, figures, without_time

FORMATS = Path(__file__).parents[1] / "formats"
RUN_FILES = {
    "result.json",
    "summary.csv",
    "by_upcard.csv",
    "by_hand.csv",
    "outcomes.csv",
    "returns.csv",
    "ev.png",
    "bust_rate.png",
    "report.html",
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def interrupt(monkeypatch):
    """Ctrl-C, after so many more chunks."""

    def arm(chunks):
        countdown, after = iter(range(chunks, -(10**9), -1)), Sums.after

        def counted(*arguments):
            if next(countdown) == 0:
                raise KeyboardInterrupt
            return after(*arguments)

        monkeypatch.setattr(Sums, "after", counted)

    return arm


def test_a_result_opens_as_it_was_saved_and_can_be_repeated(tmp_path):
    result = bjsim.simulate("2d,h17", "composition", 1e5)
    loaded = bjsim.load(result.save(tmp_path / "deep" / "first"))
    assert set(contents(tmp_path / "deep" / "first")) == RUN_FILES
    assert figures(loaded) == figures(result)
    assert loaded.by_hand.equals(result.by_hand)
    assert bjsim.simulate(loaded.rules, loaded.strategy, loaded.rounds, loaded.seed).ev == result.ev


def without(value, keys):
    if isinstance(value, dict):
        return {key: without(item, keys) for key, item in value.items() if key not in keys}
    return [without(item, keys) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("saved", sorted(FORMATS.glob("*/*/result.json")), ids=lambda path: "/".join(path.parts[-3:-1]))
def test_every_released_format_opens_whole(saved, tmp_path):
    document, result = json.loads(saved.read_text()), bjsim.load(saved.parent)
    unprinted = {"inputs", "typed", "cells", "plan_money"}
    if document["kind"] != "scout":
        unprinted.add("tables")
    if document["kind"] == "side-bet":
        unprinted |= {"seed", "hands", "precision", "partial", "seconds"}
    printed = without(document, unprinted)
    assert result.to_dict().items() >= printed.items() and len(result.summary) > 1
    assert {"report.html", "summary.csv"} < contents(result.save(tmp_path / "again")).keys()
    assert bjsim.load(tmp_path / "again").to_dict() == result.to_dict()


def test_the_released_record_of_a_drill_opens_whole_and_grows(tmp_path):
    record = shutil.copy(FORMATS / "3" / "record.csv", tmp_path)
    saved, again = bjsim.load(FORMATS / "3" / "drill"), bjsim.drill_report(rules="2d,h17,sp2", record=record)
    assert (again.answers, again.right_rate) == (20, saved.right_rate)
    assert again.weakest.cost_per_100.tolist() == pytest.approx(saved.weakest.cost_per_100.tolist())
    drill = bjsim.drill("count", "2d,h17,sp2", record=record)
    assert drill.ask() and drill.answer(0) and bjsim.drill_report(rules="2d,h17,sp2", record=record).answers == 21


def test_an_earlier_result_is_never_overwritten(tmp_path):
    bjsim.simulate(hands=100).save(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="never overwritten"):
        bjsim.simulate(hands=200).save(tmp_path)
    assert contents(tmp_path) == before


def test_a_failed_save_leaves_nothing(tmp_path, monkeypatch):
    result, replace = bjsim.simulate(hands=100), Path.replace

    def full_disk(source, target):
        if target.name == "ev.png":
            raise OSError(28, "No space left on device")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", full_disk)
    with pytest.raises(InputError, match="No space left"):
        result.save(tmp_path / "first")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:500], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"by_hand"', '"x"'), "tables.by_hand is missing"),
        (lambda text: text.replace('"chart"', '"x"'), "inputs.chart is missing"),
        (lambda text: text.replace('"balanced"', '"x"'), "balanced.* is missing"),
        (lambda text: text.replace('"sd": ', '"sd": NaN, "x": ', 1), "holds NaN"),
        (lambda text: text.replace('"ev_se"', '"x"'), "damaged"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 99'), "Upgrade"),
    ],
)
def test_a_damaged_result_is_refused(tmp_path, change, message):
    (tmp_path / "result.json").write_text(change((FORMATS / "1" / "run" / "result.json").read_text()))
    with pytest.raises(InputError, match=message):
        bjsim.load(tmp_path)


def test_users_text_stays_text(tmp_path):
    name = r"=1+1 <b>$\oops{$ [red] 表"
    chart = Strategy.from_function(lambda hand, upcard: "stand", name)
    for kind, result in enumerate((bjsim.simulate("", chart, 100), bjsim.compare("", [chart, "basic"], 100))):
        with (result.save(tmp_path / str(kind)) / "summary.csv").open(encoding="utf-8") as file:
            assert next(csv.DictReader(file))["strategy"] == "'" + name
        assert "<b>$" not in result._repr_html_() + chart._repr_html_()
    assert chart.save(tmp_path / "card.svg").stat().st_size


TABLES = [{"name": cut, "rules": "6d", "penetration": cut, "min": 10} for cut in ("60%", "70%", "80%")]
LONG_WORK = {
    "run": lambda **options: bjsim.simulate(hands=3e6, count="hi-lo", estimator="expected", **options),
    "precision": lambda **options: bjsim.simulate(precision=4e-5, **options),
    "compare": lambda **options: bjsim.compare("", ["basic", "never-bust"], 3e6, **options),
    "sweep": lambda **options: bjsim.sweep("", {"penetration": ["50%", "75%", "80%"]}, 3e5, **options),
    "scout": lambda **options: bjsim.scout(TABLES, 1e4, indices="none", hands=3e5, **options),
}


@pytest.mark.filterwarnings("ignore:.*too noisy")
@pytest.mark.parametrize("kind", [pytest.param(kind, marks=[pytest.mark.slow] * (kind != "run")) for kind in LONG_WORK])
def test_resuming_ends_with_the_figures_of_an_unbroken_run(tmp_path, interrupt, kind):
    work = LONG_WORK[kind]
    unbroken = work(seed=1)
    # A scout has an answer once its first table is priced. It is stopped in the second's dealing, and in its pricing.
    first, second = (9, 4) if kind == "scout" else (1, 2)
    for chunks, options in ((first, {"seed": 1}), (second, {"resume": True})):
        interrupt(chunks)
        with pytest.raises(bjsim.Interrupted) as stop:
            work(checkpoint=tmp_path, **options)
    assert bjsim.load(stop.value.result.save(tmp_path)).partial
    work(checkpoint=tmp_path, resume=True).save(tmp_path)
    assert figures(bjsim.load(tmp_path)) == figures(unbroken)
    assert "checkpoint.json" not in contents(tmp_path)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*too noisy")
@pytest.mark.parametrize("chunks", [1, 5], ids=["dealing", "pricing"])
def test_a_scout_stopped_in_its_first_table_has_no_answer_and_resumes(tmp_path, interrupt, chunks):
    work = LONG_WORK["scout"]
    unbroken = work(seed=1)
    interrupt(chunks)
    with pytest.raises(KeyboardInterrupt) as stop:
        work(checkpoint=tmp_path, seed=1)
    assert not isinstance(stop.value, bjsim.Interrupted)
    assert figures(work(checkpoint=tmp_path, resume=True)) == figures(unbroken)


def test_a_risk_resumes_at_its_last_block_of_trips(tmp_path, monkeypatch):
    options = {"rounds": 100, "trips": 7000, "strategy": "never-bust"}
    unbroken, note = bjsim.risk(seed=1, **options), Runner.note

    def interrupt(*arguments):
        monkeypatch.setattr(Runner, "note", note)
        raise KeyboardInterrupt

    monkeypatch.setattr(Runner, "note", interrupt)
    with pytest.raises(bjsim.Interrupted) as stop:
        bjsim.risk(seed=1, checkpoint=tmp_path, **options)
    assert stop.value.result.trips == 2000
    assert figures(bjsim.risk(checkpoint=tmp_path, resume=True, **options)) == figures(unbroken)


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "run --rules sp2,ls --decks 2 --penetration 60% --count ko --start 0 --ramp=-2:1,2:4 --abandon -9 "
        "--walk-minutes 4 --rounds-per-hour auto --side-bet 21+3 --side-bet over-13=2 --hands 1e4",
        "compare never-bust always-hit --rules nosplit --count ko --count none --spots 2 --spots 1 --hands 1e3",
        "sweep --vary rules=s17,h17+ls --vary ramp=0:1+2:2,0:2 --count zen --strategy never-bust --hands 1e3",
        "risk --strategy never-bust --progression paroli --goal 50 --table-max 30 --trips 20 --rounds 30",
        "risk --count ko --ramp=-2:1,2:4 --bankroll 5000 --resize --trips 20 --rounds 300",
        "scout tables.csv --bankroll 9000 --spread 25-200 --indices none --strategy never-bust --hands 1e4",
    ],
    ids=lambda line: line.split()[0],
)
def test_a_reports_command_repeats_its_result(cli, tmp_path, line):
    (tmp_path / "tables.csv").write_text("name,rules,penetration,min\nOne,nosplit,5/6,25")
    cli(f"{line} --out first")
    report = (tmp_path / "first" / "report.html").read_text(encoding="utf-8")
    again = cli(html.unescape(re.search("<code>bjsim (.*)</code>", report)[1]) + " --format json")
    assert without_time(json.loads(again.stdout)) == without_time(bjsim.load("first").to_dict())


def test_a_command_stands_for_pythons_own_objects(cli):
    given = {"count": bjsim.Count("mine", bjsim.Count.load("ko").tags, -3), "ramp": {0: 1, 2: 4}}
    result = bjsim.simulate(bjsim.Rules(max_hands=1), "never-bust", 1e3, **given)
    assert (
        json.loads(cli(shlex.join(result._record.asked.typed.words("run")) + " --format json").stdout)["ev"]
        == result.ev
    )


def test_ctrl_c_during_a_commands_own_run(cli, interrupt):
    interrupt(1)
    ramp = json.loads(cli("ramp --format json", status=130).stdout)
    assert (ramp["partial"], 0 < ramp["rounds"] < 1e7) == (True, True)
    interrupt(1)
    assert not cli("risk --out trips", status=130).stdout  # the run behind the formulas is not shown as the risk
    assert not Path("trips/result.json").exists()


def test_other_options_or_a_damaged_checkpoint_are_refused_and_lose_nothing(tmp_path, interrupt):
    interrupt(3)
    with pytest.raises(bjsim.Interrupted):
        bjsim.simulate(hands=1e7, seed=1, checkpoint=tmp_path)
    before = contents(tmp_path)
    for options, message in (
        ({"seed": 2}, "seed was 1"),
        ({"rules": "h17"}, "rules was 6d,s17"),
        ({"strategy": "never-bust"}, "chart differs"),
        ({"resume": False}, "resume=True"),
    ):
        with pytest.raises(InputError, match=message):
            bjsim.simulate(**{"hands": 1e7, "checkpoint": tmp_path, "resume": True} | options)
        assert contents(tmp_path) == before
    whole = before["checkpoint.json"]
    for damaged in (whole[:-100], whole.replace(b'"rounds": ', b'"rounds": 1'), b""):
        (tmp_path / "checkpoint.json").write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            bjsim.simulate(hands=1e7, checkpoint=tmp_path, resume=True)
        assert contents(tmp_path) == {"checkpoint.json": damaged}


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.slow
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_real_process_is_stopped_and_resumed(tmp_path, stop):
    line = [*COMMAND, *["run", "--hands", "4e8", "--seed", "1", "--jobs", "1", "--format", "json", "--out"], tmp_path]
    checkpoint = tmp_path / "checkpoint.json"
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while not (checkpoint.exists() and "sums" in checkpoint.read_text()):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(getattr(signal, stop))
        printed, messages = process.communicate()
    if stop == "SIGINT":
        assert (process.returncode, json.loads(printed)["partial"]) == (130, True)
        assert "Traceback" not in messages
    resumed = bjsim.simulate(hands=4e8, checkpoint=tmp_path, resume=True)
    assert figures(resumed) == figures(bjsim.simulate(hands=4e8, seed=1))


def test_report_redraws_what_is_missing(cli, tmp_path):
    shutil.copytree(FORMATS / "1" / "run", tmp_path / "old")
    assert "Player's edge" in cli("report old").stdout
    assert set(contents(tmp_path / "old")) >= RUN_FILES - {"returns.csv"}  # which format 1 has no figures for
    assert json.loads(cli("report old --format json").stdout)["ev"] == bjsim.load(tmp_path / "old").ev
