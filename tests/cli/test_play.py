import os
import re
import signal
import subprocess
import sys

import pytest

import bjsim
from bjsim.rulebook.games import all_games
from tests.examples import COMMAND


@pytest.fixture
def play(cli):
    return lambda options, *answers, status=0: (
        cli(f"play {options}", "".join(f"{answer}\n" for answer in answers), status).stdout
    )


def ends_with(transcript):
    return re.search(r"Summary\n.*?Bankroll +\$([\d,.]+), from", transcript, re.S)[1]


@pytest.mark.parametrize(
    ("options", "answers", "verdict", "bankroll"),
    [
        ('--cards "A 9 K 9"', "", "BLACKJACK", "110.00"),
        ('--cards "T 9 6 9 K"', "h", "Player Burned, Dealer Wins", "90.00"),
        ('--cards "T 9 9 9 K"', "s", "Dealer Burned, Player Wins", "110.00"),
        ('--cards "T 9 8 9"', "s", "Equal, Dealer Wins", "90.00"),
        ('--cards "T 9 9 9 2"', "s", "Dealer Wins", "90.00"),
        ('--cards "T 9 9 9 2" --rules dealer17', "s", "Player Wins", "110.00"),
    ],
)
def test_every_chase_verdict(play, options, answers, verdict, bankroll):
    transcript = play(f"--game chase --rounds 1 {options}", *answers)
    assert f"\n{verdict} (" in transcript
    assert ends_with(transcript) == bankroll


def test_a_split_shows_each_hand_and_marks_the_active_one(play):
    transcript = play('--bet 5 --rounds 1 --cards "8 6 8 T 3 9 T 2"', "P", "Double", "what", "b", "STAND")
    assert "> Hand 1  [8] [3]" in transcript
    assert "> Hand 2  [8] [10]" in transcript
    assert (
        transcript.index("[6] [??]") < transcript.index("Dealer turns over [10]") < transcript.index("Dealer draws [2]")
    )
    assert "Please choose" in transcript
    assert ends_with(transcript) == "110.00"


def test_three_to_two_on_five_dollars(play):
    assert "Blackjack (+$7.50)" in play('--bet 5 --rounds 1 --cards "A 6 K 5"')


def test_insurance_and_even_money(play):
    assert ends_with(play('--bet 10 --rounds 1 --cards "T A 9 K"', "y")) == "100.00"
    transcript = play('--bet 100 --rounds 1 --cards "A A K 7"', "yes")
    assert "Even money" in transcript
    assert ends_with(transcript) == "200.00"


def test_bad_bets_are_explained_and_cost_nothing(play):
    transcript = play("--seed 1", "-5", "ten", "101", "0", "nan", "1.0005", "q")
    assert all(
        why in transcript
        for why in ("negative", "must be a number", "more than your bankroll", "more than zero", "whole cents")
    )
    assert ends_with(transcript) == "100.00"


def test_a_double_that_cannot_be_afforded(play):
    transcript = play('--bet 60 --rounds 1 --cards "6 6 5 T T 9"', "d", "h")
    assert "(h)it or (s)tand?" in transcript
    assert "Cannot double: that takes $60.00 more" in transcript
    assert ends_with(transcript) == "160.00"


def test_classic_bets_all_that_is_left_and_ends_broke(play):
    transcript = play('--game classic --bankroll 14 --cards "T T 7 K T T 7 K 2 2"', "s", "20", "d", "s")
    assert "always $10.00" in transcript
    assert "Dealer wins (-$4.00)" in transcript
    assert "You are broke" in transcript


def test_showdown_asks_the_name_and_the_house_can_go_broke(play):
    transcript = play('--game showdown --bankroll 20000 --cards "T 9 T 9"', "[red]Ada", "15000", "10000")
    assert "[red]Ada's bankroll: $30,000.00; the house's: $0.00" in transcript
    assert "more than the house's bankroll" in transcript
    assert "The house is broke" in transcript


@pytest.mark.parametrize(
    ("rules", "cards", "answers", "bankroll"),
    [
        ("", "A 9 A 2", "", "110.00"),
        ("hardaces", "A 9 A 2", "", "90.00"),
        ("hit", "A 9 2 9 6", "hs", "110.00"),
        ("", "9 T 9 8", "", "100.00"),
    ],
)
def test_showdown_variants(play, rules, cards, answers, bankroll):
    assert (
        ends_with(play(f'--game showdown --name A --bet 10 --rounds 1 --rules "{rules}" --cards "{cards}"', *answers))
        == bankroll
    )


def test_twentyone_refuses_a_bet_and_goes_on(play):
    transcript = play("--game twentyone --java-seed 1234567 --rounds 1", "10", "5", "500", "h")
    assert "refused, and the round goes on" in transcript
    assert "[9] [5] [3]" in transcript
    assert ends_with(transcript) == "85.00"


def test_twentyone_pays_the_sum_of_the_bets(play):
    transcript = play("--game twentyone --java-seed 42 --rounds 1", "10", "5", "2.50", "s")
    assert "[8] [9]" in transcript
    assert ends_with(transcript) == "117.50"


def test_the_shoe_game_shuffles_at_26_cards(play):
    transcript = play("--game shoe --decks 1 --bankroll 1000 --seed 4 --rounds 30", *["n", "n", "s", "d"] * 200)
    for shoe in transcript.split("The cards are shuffled.")[:-1]:
        tables = re.findall(r"\n  Dealer .*\n(?:  (?:Player|Hand \d) .*\n)+\n(?!\(|Early)", shoe)
        dealt = [table.count("[") for table in tables]
        assert sum(dealt[:-1]) < 26 <= sum(dealt)
    assert transcript.count("shuffled") > 2


def test_setup_asks_each_rule(play):
    transcript = play("--setup --seed 1", "Bo", "maybe", "l", "hit", "13", "2", "q")
    assert "2 decks, H17, 3:2, DAS, LS" in transcript
    assert "Bo's bankroll" in transcript


def test_a_seed_repeats_a_game(play):
    games = [
        play(f"--game classic --seed {seed} --rounds 3", *"sdsdsd").replace(f"Seed {seed}", "") for seed in (1, 1, 2)
    ]
    assert games[0] == games[1] != games[2]


def test_the_coach_prices_a_mistake_and_the_parts_add_up(play):
    transcript = play('--coach --bet 10 --rounds 1 --cards "6 6 5 T 9"', "?", "s")
    assert "Hint: double" in transcript
    assert "the right move was to double. That mistake cost $8.33" in transcript
    parts = [
        float(re.search(rf"{name} +(\S+)\n", transcript)[1].replace("$", ""))
        for name in ("House edge", "Mistakes", "Luck")
    ]
    assert (parts[1], sum(parts)) == (-8.33, pytest.approx(10))


def test_the_coach_quizzes_the_count_and_knows_the_indices(play):
    transcript = play(
        '--coach --count hi-lo --indices illustrious-18 --quiz --decks 1 --bet 10 --cards "5 6 4 5 6 T T 6 7 T"',
        "s",
        "5",
        "d",
        "h",
    )
    assert "Right.\nRunning count +5, true count +5" in transcript
    assert "stand at +0 or more; the count is +4" in transcript


def test_bad_options_exit_2(cli):
    for options in (
        "--bet 500",
        "--bet -1",
        "--bankroll 0",
        "--game classic --bet 5",
        "--java-seed 1",
        "--indices illustrious-18 --quiz",
        "--rounds 0",
    ):
        assert cli(f"play {options}", status=2).stderr.startswith("Error: ")


def test_a_pipe_with_a_narrow_encoding_and_no_wait_for_numba():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "play", "--seed", "1"],
        input=b"d\n",
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        check=True,
    )
    assert re.search(rb"\[\w+[shdc]\] \[\?\?\].*Summary", done.stdout, re.S)
    assert b"\x1b" not in done.stdout
    assert not re.search(rb"\| +(numba|numpy|pandas)\n", done.stderr)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_exits_130_with_the_summary():
    with subprocess.Popen([*COMMAND, "play"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        seen = b""
        while not seen.endswith(b"(q)uit? "):
            seen += process.stdout.read1()
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert b"Summary" in process.stdout.read()
        assert process.wait() == 130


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
    ("cards", "answers", "bankroll"),
    [
        ("6 6 5 T T 9", ["Double down!"], "120.00"),
        ("T 9 3 9 7", ["hit me", "I'll stand, please"], "110.00"),
        ("T A 9 K", ["yes"], "100.00"),
        ("T A 9 K", ["no thanks"], "90.00"),
        ("8 6 8 T T T 2", ["split them", "stick", "stand pat"], "100.00"),
    ],
)
def test_moves_as_people_say_them(play, cards, answers, bankroll):
    transcript = play(f'--bet 10 --rounds 1 --cards "{cards}"', *answers)
    assert "Please choose" not in transcript
    assert ends_with(transcript) == bankroll


def test_all_in_bets_the_bankroll_for_one_round(play):
    transcript = play('--cards "T 9 T 9 T 9 T 9"', "All in", "s", "yes", "s", "no thanks", "q")
    assert "Type q to leave" in transcript
    assert ends_with(transcript) == "210.00"


def test_help_tells_the_rules_and_the_moves_that_are_open(play):
    transcript = play('--bet 10 --rounds 1 --cards "T 9 6 9"', "help", "s")
    assert transcript.count("Get nearer to 21") == 2
    assert "double: double your bet" in transcript and "split:" not in transcript


@pytest.mark.parametrize(
    ("arguments", "heading"),
    [
        ("pontoon", "Pontoon"),
        ("chase dealer17", "Chase"),
        ("2 decks, h17, surrender", "2 decks, H17, 3:2, DAS, LS"),
        ("shoe 2d h17", "2 decks, H17"),  # among rules, the word is a survey's code
    ],
)
def test_a_game_or_rules_as_arguments(play, arguments, heading):
    assert play(arguments, "q").startswith(heading)


def test_two_games_are_refused(cli):
    assert "given as chase and as pontoon" in cli("play chase --game pontoon", status=2).stderr


@pytest.mark.parametrize("game", all_games())
def test_every_game_tells_its_rules_before_it_asks(play, game):
    heading, first_rule, *_ = play(game, "q").splitlines()
    assert heading and first_rule.startswith("- ")


@pytest.mark.parametrize(
    ("options", "answers", "why"),
    [
        ('chase --cards "T 9 6 9 K"', "h", "Your 26 is over 21."),
        ('chase --cards "T 9 8 9"', "s", "You both have 18, and the dealer wins ties."),
        ('showdown --name Ada --cards "5 9 6 9"', "", "18 beats your 11."),
        ('twentyone --cards "5 9 6 9"', ["0", "0", "s"], "18 beats your 11."),
    ],
)
def test_a_lost_round_says_why(play, options, answers, why):
    assert why in play(f"{options} --bet 10 --rounds 1", *answers)


def test_a_total_does_not_read_as_one_more_card(play):
    transcript = play('twentyone --bet 10 --rounds 1 --cards "5 8 6 9"', "0", "0", "s")
    assert re.search(r"Dealer +\[?8\]? +total 8", transcript)
