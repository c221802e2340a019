"""Every option of every command has its effect, or says why not; and refuses a bad value."""

import json
import re
import shlex
from functools import cache

import click
import pytest

from bjsim.cli.help import commands_of
from bjsim.cli.main import main
from bjsim.options.keywords import CompareKeywords, LeadingKeywords, RiskKeywords, ScoutKeywords, options_in

SMALL = "--rules nosplit --strategy never-bust --count hi-opt-1 --hands 3000 --seed 1"
COMMANDS = {
    "run": f"{SMALL} --no-save",
    "compare": "never-bust mimic-dealer --rules nosplit --count hi-opt-1 --hands 3000 --seed 1 --no-save",
    "sweep": f"--vary penetration=50%,70% {SMALL} --no-save",
    "deal": f"{SMALL} --format csv",
    "report": "saved",
    "solve": "--rules 1d,nosplit",
    "hand": "5,3,2 --up 4 --rules 1d,nosplit",
    "side-bet": "buster",
    "strategy list": "",
    "strategy show": "never-bust",
    "ramp": f"{SMALL.replace('3000', '2e5')} --estimator plain",
    "scout": f"tables.csv --bankroll 5000 --table-min 5 --indices none "
    f"{SMALL.removeprefix('--rules nosplit')} --no-save",
    "risk": f"{SMALL.replace('--hands 3000', '--trips 20 --rounds 50')}",
    "indices": "--rules nosplit,nodouble",
    "play": "--rules nosplit --seed 1",
    "drill": "--rules nosplit --seed 1 --questions 12",
    "help": "",
    "replay": '--cards "T 9 7 9 2 2 2"',
}
VALUES = {
    "--game": "shoe", "--rules": "6:5", "--decks": "2", "--penetration": "60%", "--hands": "10",
    "--precision": "0.0001%",
    "--seed": "2", "--strategy": "always-hit", "--count": "hi-opt-2", "--indices": "fab-4", "--ramp": "0:2,2:4",
    "--true-count": "round", "--deck-estimate": "full", "--side-count": "aces", "--enter": "1", "--leave": "0",
    "--abandon": "-1", "--others": "1", "--spots": "2", "--side-bet": "over-13", "--side-ramp": "0:2", "--unit": "25",
    "--rounds-per-hour": "50", "--format": "csv", "--out": "out.csv", "--vary": "decks=2", "--up": "5", "--seen": "T",
    "--shoe": "4,4,4,4,4,4,4,4,4,9", "--doubled": "1", "--spread": "3", "--bankroll": "777", "--kelly": "0.2",
    "--ruin": "1%", "--chip": "7", "--sit-out-below": "1", "--table-min": "15", "--table-max": "6", "--most-spots": "2",
    "--rounds": "1", "--trips": "21", "--progression": "paroli", "--stop-loss": "20", "--goal": "20", "--top": "2",
    "--cards": "A 9 K 9", "--java-seed": "1", "--bet": "3", "--name": "Ada", "--side-stake": "2", "--actions": "d",
    "--hole-card": "T", "--hole": "5", "--first-card": "A", "--start": "-3",
    "--errors": "50%", "--miscount": "50%", "--cover": "double-at-most", "--hours": "2", "--actual": "5",
    "--questions": "1", "--record": "mine.csv", "--pace": "2", "drill --cards": "3", "drill --out": "drilled",
    "--from": "plan", "--table": "One", "risk --ruin": "50%", "play --ramp": "0:2,1:4",
    "--seat": "1", "--expenses": "9", "--steps": "1",
    "--walk-minutes": "9", "--estimator": "plain", "ramp --hands": "2e7", "scout --hands": "2e7",
    "ramp --estimator": "expected", "hand --game": "classic", "replay --game": "classic", "play --side-bet": "21+3",
    "deal --format": "json", "sweep --game": "pontoon", "hand --rules": "h17", "side-bet --rules": "h17",
    "play --rules": "nodouble", "drill --rules": "ls", "play --penetration": "2%", "drill --penetration": "5%",
}  # fmt: skip
JUDGING = ("--true-count", "--deck-estimate")
# What an option goes with. An error is never taken for its effect.
NEEDS = {
    "--leave": "--enter 1", "--side-ramp": "--side-bet over-13", "--quiz": "--count ko",
    "--start": "--count ko --ramp=-20:1,-3:4",
    "--side-stake": "--side-bet 21+3", "--walk-minutes": "--abandon -1", "--kelly": "--bankroll 5000",
    "ramp --walk-minutes": "--abandon -1 --bankroll 5000", "risk --rounds-per-hour": "--hours 2",
    "--ruin": "--bankroll 5000", "risk --ruin": "", "--table": "--from plan", "--cover": "--ramp 0:1,1:9",
    "drill --rounds-per-hour": "--format json", "drill --ramp": "bets", "drill --indices": "indices --rules ls",
    "drill --start": "count --count ko", "drill --count": "count", "drill --true-count": "bets",
    "drill --deck-estimate": "bets", "drill --penetration": "count", "scout --cover": "",
    "strategy show --side-count": "--count hi-opt-1",
    "strategy show --leave": "--count zen --enter 1", "play --ramp": "--count ko",
    **{f"strategy show {flag}": "--count zen" for flag in ("--enter", "--abandon")},
    "play --unit": "--count ko --ramp 0:1,1:2", "play --cover": "--count hi-lo --decks 1 --ramp 0:1,1:9",
    "ramp --unit": "--ramp 0:1,2:4", "ramp --table-max": "--chip 1",
    "risk --progression": "--count none", "replay --actions": "--cards '5 9 3 7 T 2'", "hand --split": "--rules sp2",
    "hand --hole-card": "--hole 5", "--java-seed": "--game twentyone --rules inf",
    "play --indices": "--count hi-lo --coach --decks 1", "hand --game": "--rules dany",
    "scout --start": "--count ko --abandon=-22", "ramp --start": "--count ko --abandon=-22",
    **{f"{name} {flag}": "--count zen --decks 1" for name in ("play", "strategy show") for flag in JUDGING},
    "play --true-count": "--count zen --ramp 0:1,1:2,2:3,3:4",
    "--seat": "--others 3 --decks 2 --indices fab-4 --count hi-lo --rules ls", "play --seat": "--others 1",
    "risk --chip": "--resize --unit 20", "risk --resize": "--unit 100",
    "--actual": "--bankroll 500", "scout --estimator": "--hands 2e7",
}  # fmt: skip
# These must change no figure, or are tested with what they need in test_cluster.py, test_saving.py and the like.
TESTED_ELSEWHERE = {"--jobs", "--scheduler", "--no-save", "--resume", "--help-all"}
FREE_TEXT = {"--record", "--name", "--out", "--scheduler"}
# Each of these takes seconds, and goes the same way as in `run`.
SLOW = {"risk": "--game --decks --others --spots", "indices": "--game --decks --rules --count", "scout": "--spots"}
SLOW_COMMANDS = ("run", "compare", "sweep", "deal", "ramp", "scout", "risk", "drill")


IN_JSON = ("run", "compare", "sweep", "solve", "hand", "side-bet", "ramp", "scout", "risk", "indices")
KEYS_STRUCK = "d\ns\ns\n1\ns\n" * 30
# The keys that only repeat what was asked. A ramp, a bankroll and a risk of ruin are answers too.
ECHOES = set(options_in(CompareKeywords, RiskKeywords, ScoutKeywords, LeadingKeywords))
ECHOES -= {"bankroll", "ruin", "indices", "rounds"}
ECHOES |= {"name", "seconds", "warnings", "balanced", "index_count", "spread_allowed", "first_card", "shoe", "axes"}
ECHOES |= {"title", "trip_rounds", "ruin_allowed", "hands", "min", "max"}


def effects_in(printed, command):
    """What a command printed, without the keys or the heading that echo its options."""
    if isinstance(printed, list):
        return [effects_in(item, command) for item in printed]
    if isinstance(printed, dict):
        echoes = ECHOES | {key for key in ("indices", "bankroll") if not isinstance(printed.get(key), list)}
        return {key: effects_in(item, command) for key, item in printed.items() if key not in echoes}
    if command in ("play", "drill"):
        printed = re.split(r"At any prompt.*|questions; . helps.*", printed, maxsplit=1)[-1]
    return re.sub(r"[\d.]+ s\b", "", printed) if isinstance(printed, str) else printed


def _commands(group=main, prefix=""):
    for name, command in commands_of(group, None).items():
        yield from _commands(command, f"{name} ") if isinstance(command, click.Group) else [(prefix + name, command)]


@pytest.mark.parametrize(
    ("name", "command"),
    [pytest.param(name, one, id=name, marks=[pytest.mark.slow] * (name in SLOW_COMMANDS)) for name, one in _commands()],
)
def test_no_option_is_silent(name, command, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("bjsim.studies.risk._LONG_RUN", 3000)  # for the formulas
    (tmp_path / "tables.csv").write_text("name,rules,penetration,min,max,others\nOne,nosplit,5/6,,,1\n")
    if name == "report":
        cli("run --hands 100 --out saved")
    if any("--from" in option.opts for option in command.params):
        (tmp_path / "two.csv").write_text("name,rules,pen,min\nOne,nosplit nodouble,5/6,5\nTwo,nosplit nodouble,4/6,5")
        cli("scout two.csv --bankroll 5000 --count hi-opt-1 --indices none --hands 1e5 --seed 1 --out plan")
    usual = shlex.split(COMMANDS[name])

    def said(*added, status=0):
        words = list(usual)
        for flag in (word for word in added if word in usual and word.startswith("--")):
            if flag not in ("--rules", "--vary") or "--game" in added or name == "compare":
                del words[words.index(flag) : words.index(flag) + 2]
        if "--hours" in added:
            del words[words.index("--rounds") : words.index("--rounds") + 2]
        if "--out" in added and "--no-save" in words:
            words.remove("--no-save")
        (tmp_path / "bjsim" / "drills.csv").unlink(missing_ok=True)
        in_json = name in IN_JSON and "--format" not in added
        if in_json and "--format" not in words:
            words += ["--format", "json"]
        result = cli(shlex.join([*name.split(), *words, *added]), KEYS_STRUCK, status)
        if status:
            return result.stderr
        return result.stderr, effects_in(json.loads(result.stdout or "{}") if in_json else result.stdout, name)

    baseline, silent = cache(said), []
    for option in (one for one in command.params if isinstance(one, click.Option)):
        flag = option.opts[0]
        needed = shlex.split(NEEDS.get(f"{name} {flag}", NEEDS.get(flag, "")))
        if flag not in FREE_TEXT and not option.is_flag:
            assert "Error" in said(*needed, flag, "?", status=2), flag
        if flag not in TESTED_ELSEWHERE and flag not in SLOW.get(name, "").split():
            value = [] if option.is_flag else [VALUES.get(f"{name} {flag}") or VALUES[flag]]
            if said(*needed, flag, *value) == baseline(*needed):
                silent.append(flag)
    assert not silent
