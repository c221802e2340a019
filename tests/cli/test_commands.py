import csv
import io
import json
import re
import shlex
import subprocess
import sys

import click
import pytest

import bjsim
from bjsim.cli.main import main
from tests.examples import COMMAND

RUN_KEYS = "rounds seed rules version seconds ev ev_se sd house_edge "
RUN_KEYS += "win_rate push_rate loss_rate blackjack_rate player_bust_rate dealer_bust_rate"


def commands(group=main, path=()):
    yield path, group
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, (*path, name))


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("run --hands 1e4", RUN_KEYS),
        ("run --hands 1", RUN_KEYS),
        ("run --hands 1e4 --count hi-lo", f"{RUN_KEYS} mean_bet n0 score by_count"),
        ('replay --cards "A 6 K 5" --actions ""', "net cards_used"),
        ("solve --rules nosplit --dealer", "ev chart_ev seconds dealer"),
        ("hand T,6 --up T", "best ev"),
        ("hand 5,6 --up 12 --game twentyone", "best ev"),
        ("compare basic basic --hands 1e4", "strategies"),
        ("sweep --vary penetration=50%,75% --hands 1e4", "rows"),
        ("ramp --hands 1e6", "ramp score"),
        ("risk --trips 100", "ruin ruin_se ruin_formula"),
        ("indices --rules nosplit --top 3", "indices"),
        ("strategy list", "strategies counts indices"),
        ("strategy show never-bust", "rows"),
    ],
)
def test_json_and_csv_go_to_stdout_and_save_nothing(cli, tmp_path, line, keys):
    assert json.loads(cli(f"{line} --format json").stdout).keys() >= set(keys.split())
    header, *rows = csv.reader(io.StringIO(cli(f"{line} --format csv").stdout))
    assert rows
    assert all(len(row) == len(header) for row in rows)
    assert not list(tmp_path.iterdir())


def test_each_run_gets_a_new_folder_and_a_printed_seed_repeats_it(cli, tmp_path):
    first = cli("run --hands 1e4").stdout
    second = cli(f"run --hands 10k --seed {re.search(r'seed ([0-9]+)', first)[1]}").stdout
    cli("run --hands 1e4 --no-save")
    assert first.splitlines()[2:] == second.splitlines()[2:]
    assert len(list((tmp_path / "results").iterdir())) == 2
    assert "\x1b" not in first


@pytest.mark.parametrize("game", ["classic", "shoe", "chase", "showdown", "twentyone"])
def test_every_game_runs_and_draws(cli, tmp_path, game):
    assert "House edge" in cli(f"run --game {game} --hands 1e4 --out first").stdout
    assert (tmp_path / "first" / "ev.png").stat().st_size > 10_000


@pytest.mark.parametrize(
    "line",
    [
        "run --hands 1 --count ko --spots 2",
        "run --hands 50 --count hi-lo --ramp 0:0,9:1",
        "compare basic never-bust --hands 1",
        "sweep --vary spots=1,2 --hands 1",
    ],
)
def test_tiny_runs_print_and_draw(cli, tmp_path, line):
    assert "nan" not in cli(f"{line} --seed 1 --out first").stdout
    assert (tmp_path / "first" / "ev.png").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run --hands 0", "from 1 to 1e15"),
        ("run --hands nan", "must be a number"),
        ("run --hands 1.5", "whole number"),
        ("run --hands 1,5", "must be a number"),
        ("run --hands 2e15", "1e15"),
        ("run --precision 0", "more than 0"),
        ("run --seed -1", "seed"),
        ("run --jobs 0", "Jobs"),
        ("run --estimator exact", "Unknown estimator"),
        ("run --strategy basik", "Did you mean 'basic'"),
        ("run --strategy mine.csv", "Cannot read mine.csv"),
        ("run --strategy .", "Cannot read"),
        ("run --ramp 0:1", "go by a count"),
        ("run --count hilo", "Did you mean 'hi-lo'"),
        ("run --count 1,2,3", "3 tags"),
        ("run --others 6 --spots 2", "limit at a table is 7"),
        ("run --decks 1 --others 4", "one-deck table is 4"),
        ("run --game chase --spots 2", "one seat"),
        ("run --game twentyone --strategy basic-h17", "columns"),
        ("run --hands 1e15 --out file/first", "Cannot write"),
        ("run --out first --no-save", "Choose one"),
        ("run --resume", "--out"),
        ("run --resume --out first", "no checkpoint"),
        ("report first", "Cannot read"),
        ("solve --out file", "already exists"),
        ("solve --out chart.doc", "cannot be saved"),
        ("compare basic basic basic --count ko --count zen", "once for each"),
        ("sweep --vary decks", "empty"),
        ("ramp --hands 1e15 --kelly 0.5", "--bankroll"),
        ("ramp --hands 1e15 --spread 0", "spread"),
        ("ramp first --decks 2", "--decks does not apply"),
        ("risk --bankroll 5", "does not cover"),
        ("risk --progression martingale --count hi-lo", "Choose one"),
        ("indices --rules fresh", "cannot help"),
    ],
)
def test_bad_input_exits_2_with_the_cause_and_leaves_nothing(cli, tmp_path, line, message):
    (tmp_path / "file").write_text("mine")
    result = cli(line, status=2)
    assert message in result.stderr
    assert not result.stdout
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("file", "mine")]


def test_an_unwritable_results_folder_is_found_before_the_work(cli, tmp_path):
    (tmp_path / "results").write_text("a file")
    assert "Cannot write to results" in cli("run --hands 1e15", status=2).stderr


@pytest.mark.parametrize(
    ("path", "command"), list(commands()), ids=lambda value: " ".join(value) if isinstance(value, tuple) else ""
)
def test_every_help_has_an_example_that_parses(cli, path, command):
    examples = re.findall(r"^ +bjsim (.*)", cli(" ".join([*path, "--help"])).stdout, re.M)
    assert examples
    for example in examples:
        target, words = main, shlex.split(example)
        while isinstance(target, click.Group):
            target = target.get_command(None, words.pop(0))
        assert target.make_context("bjsim", words).params


def test_help_imports_nothing_heavy():
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "run", "--help"], capture_output=True, text=True, check=True
    ).stderr
    assert "click" in imports
    assert not re.search(r"\| +(numba|numpy|pandas|matplotlib)\n", imports)


def test_the_public_api_is_all_there():
    assert all(getattr(bjsim, name).__doc__ for name in bjsim.__all__)
    assert set(dir(bjsim)) >= {"simulate", "deal", "scout", "side_bet", "Coach"}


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
def test_input_that_would_be_misread_is_refused(cli, line, cause):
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


@pytest.mark.parametrize("line", ["risk --trips 50 --rounds 10 --out saved", "solve --rules inf --out saved.csv"])
def test_a_reader_that_leaves_does_not_stop_the_saving(line, tmp_path):
    with subprocess.Popen([*COMMAND, *shlex.split(line)], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert process.returncode == 0
    assert (tmp_path / "saved.csv").exists() or (tmp_path / "saved" / "report.html").exists()


def test_help_is_short_and_says_where_the_rest_is(cli):
    for name in ("", *main.list_commands(None), "strategy show"):
        assert len(cli(f"{name} --help").stdout.splitlines()) <= 48, name
    short = " ".join(cli("run --help").stdout.split())
    assert "--true-count" not in short and "--executor" not in short
    assert "--help-all` shows every option, the counter's and the cluster's among them" in short
    whole = cli("run --help-all").stdout
    assert all(
        option.opts[0] in whole for option in main.get_command(None, "run").params if isinstance(option, click.Option)
    )


def test_the_main_answer_is_short_and_says_the_money_once(cli):
    answer = cli("run --rules h17 --decks 6 --hands 1e5 --seed 1 --no-save").stdout
    assert len(answer.splitlines()) <= 12
    assert sum("$" in line for line in answer.splitlines()) == 1
    assert "DAS = a split hand may be doubled" in answer and "shuffled once 234 cards are dealt" in answer
