"""Rules, hands and files as people type them."""

import json
import re
from typing import ClassVar

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bjsim
from bjsim import Count, Indices, InputError, InputWarning, Rules, Strategy
from bjsim.answers.asked import GameDescription
from bjsim.cli.main import main
from bjsim.games import Casino
from bjsim.player.reading.tables import read_tables
from bjsim.rulebook.games import all_games
from bjsim.rulebook.phrases import read_phrases
from bjsim.rulebook.rules import describe
from bjsim.rulebook.words import CHOICES, FIELD_OF, PRESETS


@pytest.mark.parametrize(
    ("typed", "words", "cut"),
    [
        ("8 decks, dealer hits soft 17, blackjack pays 6 to 5", "8d,h17,6:5", None),
        ("2D/H17/DAS", "2d,h17", None),
        ("single deck 6-5 (H17, no DAS)", "1d,h17,6:5,ndas", None),
        ("six-deck; stands on all 17s; surrender; double after split not allowed", "ls,ndas", None),
        ("H17 noDAS noLS 80%", "h17,ndas", 250),
        ("double deck h17 ds nrs", "2d,h17,sp2", None),
        ("Spanish 21, S17", "spanish21,s17", None),
        ("s17 5/6", "", 260),
        ("8d, no hole card, double 9-11", "8d,enhc,d9", None),
        ("DAS: no, late surrender: yes, 1.5 decks cut off", "ndas,ls", 234),
        ("re-split to three hands | no re-splitting aces | double on 10 or 11 only", "sp3,d10", None),
        ("no dealer hole card, rsp3, one card on split aces, 6-5 payoffs for blackjack", "enhc,sp3,6:5", None),
        ("rsa4, American peek, insurance pays 2 to 1", "rsa", None),
        ("no DAS or surrender, no resplitting or hitting of split aces", "ndas", None),
        ("doubling is not allowed after splitting; aces may be resplit", "ndas,rsa", None),
        ("insurance offered (pays 2:1), surrender (late), DAS (no)", "ls,ndas", None),
        ("insurance is offered, pays 2:1; surrender: early", "es", None),
        ("split aces get one card and cannot be resplit; DD allowed", "", None),
        ("two decks (104 cards), dealer draws to 16 and stands on 17, BJ pays 1.2:1", "2d,6:5", None),
        ("**DAS:** off · **Surrender:** enabled · reshuffled at ~80% penetration", "ndas,ls", 250),
        ("8 decks; hit, stand, double and split; insurance and even money", "8d", None),
        ("resplit to three hands, except aces; a single card on split aces", "sp3", None),
        ("no side bets, no peek or DAS", "enhc,ndas", None),
        ("split to 3, H17", "sp3,h17", None),
        ("split to 4 hands including aces", "rsa", None),
        ("late surrender (50%), insurance up to 1/2, a natural 21 pays 6:5", "ls,6:5", None),
        ("no peek, OBO, split up to 2x, ties push", "obo,sp3", None),
        ("dealer peeks on A/10; resplitting aces is not allowed; SPL1", "sp2", None),
        ("Soft 17: dealer hits. Double: any two. Resplit: up to three hands", "h17,sp3", None),
        ("No splitting, insurance or surrender", "nosplit,noins", None),
        ("8 decks. Doubling, splitting and insurance are not offered", "8d,nodouble,nosplit,noins", None),
        ("late surrender (not on split hands), for half the original bet", "ls", None),
        ("double any two cards (not after a split)", "ndas", None),
        ("split aces get one card and can be resplit", "rsa", None),
        ("split once; 21 after a split is not a blackjack and pays 1:1", "sp2", None),
        ("even money blackjack, insurance, two cards dealt face down", "1:1,facedown", None),
        ("insurance, 6:5, late surrender 80%", "6:5,ls", 250),
        ("reshuffle when 20% of the cards remain", "", 250),
        ("8 decks, cut card two decks from the end", "8d", 312),
        ("double after split (DAS) allowed, allowed: d10", "d10", None),
        ("Late surrender. No surrender after split. Dealer hits soft 17 (A6)", "ls,h17", None),
        ("unlike tens may be split; a split ace and a 10 counts as 21 and not blackjack; NLS", "", None),
        ("six decks no21wins nosuited2:1", "", None),
    ],
)
def test_phrases(typed, words, cut, tmp_path):
    (tmp_path / "r.toml").write_text(f'rules = "{typed}"')
    listed = read_tables([{"rules": typed, "min": 5, "penetration": None if cut else "75%"}])
    assert (
        Rules.parse(typed) == Rules.parse(tmp_path / "r.toml") == listed[0].rules == Rules.parse(words, penetration=cut)
    )


@pytest.mark.parametrize(
    "typed",
    [
        *("no surrender vs ace", "dealer hits hard 17", "no 6:5", "double", "h17 unless asked", "no obo"),
        *("no: surrender", "player may hit soft 17", "insurance pays 3:2", "pays 2:1", "split 3"),
        *("charlie", "6 decks double", "surrender on splits", "dealer hits"),
        *("dealer blackjack pays 2:1", "5 card charlie (2:1)", "insurance on an ace (3:1)", "surrender (75%)"),
        *("no surrender on blackjack", "no resplit (except aces)", "split any pair except aces"),
        *("up to 8 decks", "21 after a split pays 3:2", "even money on blackjack", "split by rank", "no (das)"),
        *("no surrender after split", "no splitting unlike tens"),
    ],
)
def test_an_unknown_phrase_is_refused_whole_with_no_guess(typed):
    with pytest.raises(
        InputError, match=f"Unknown rule '{re.escape(typed)}'. (It cannot be read from .*)?`help.Rules.`"
    ):
        Rules.parse(f"2d, {typed}, ls")


@pytest.mark.parametrize(
    "typed",
    [
        *("no DAS/RSA", "no DAS and surrender", "DAS and RSA not allowed", "no DAS RSA", "no hole card/surrender"),
        *("25% cut", "6d 1.5/6", "reshuffle at 25%", "cut 2 decks", "split aces get one card, no resplit"),
        *("one card on split aces, no resplitting", "3 hands split aces get one card", "insurance, 2:1"),
        *("hit, stand, double; H17", "hit or stand, no split"),
        *("surrender: no dealer hits soft 17", "h17, DAS, splitting and insurance are not offered"),
        *("4/6/8 decks", "4-8 decks", "multi-deck"),
    ],
)
def test_rules_with_two_meanings_are_refused(typed):
    with pytest.raises(InputError, match="could be"):
        Rules.parse(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "split aces get one card and cannot be resplit or doubled",
        "split aces (no hit or double), no resplit aces",
        "no doubling or hitting split aces; aces split once",
    ],
)
def test_what_is_said_of_split_aces_holds_for_them_alone(typed):
    assert Rules.parse(f"spanish21, {typed}") == Rules.parse("spanish21,nhsa,nrsa,nodsa")


def test_a_52_card_deck_does_not_say_how_many():
    assert Rules.parse("two 52-card decks") == Rules.parse("2d")
    with pytest.raises(InputError, match="Unknown rule 'standard 52-card deck'"):
        Rules.parse("standard 52-card deck, h17")


def test_a_ban_on_splitting_aces_is_no_detail_of_doubling():
    with pytest.raises(InputError, match="Unknown rule 'no splitting aces'"):
        Rules.parse("double any two cards, no splitting aces")


def test_a_doubt_quotes_what_was_typed():
    with pytest.raises(InputError, match="'no re-splitting' could be a rule of its own, or say more of the aces"):
        Rules.parse("split aces get one card, no re-splitting, h17")
    with pytest.raises(InputError, match="'doubling after splits' could be allowed or not"):
        Rules.parse("no surrender and doubling after splits")


def test_a_tables_limits_are_refused_as_money():
    with pytest.raises(InputError, match=r"\$1,500 is money"):
        Rules.parse("2D H17 max $1,500")


def test_two_cuts_are_refused():
    with pytest.raises(InputError, match="two cuts"):
        Rules.parse("80%, 2 decks cut off")


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from([word for one in CHOICES.values() for word in [*one.words][:6]] + [*PRESETS]), max_size=6),
    st.sampled_from([None, "T", "exact", "2-5/6-9"]),
)
def test_what_bjsim_prints_reads_back(words, read):
    try:
        rules = Rules.parse(words, hole_card=read)
    except InputError:
        return
    assert Rules.parse(describe(rules)) == rules
    assert Rules.parse(" ".join(GameDescription.of(rules).sentences), hole_card=read) == rules


@pytest.mark.parametrize("game", all_games())
def test_every_games_heading_reads_back(game):
    for rules in (Rules(game=game), Rules(game=game, variants=[*all_games()[game].variants][:1])):
        assert Rules.parse(describe(rules)) == rules


def test_a_games_own_words_are_read_among_phrases():
    class Mine(Casino):
        variants: ClassVar = {"big-win": "wins pay more", "late": "the last hand counts twice"}

    assert read_phrases("two decks big-win late surrender", Mine).words == ["2d", "big-win", "ls"]
    assert read_phrases("two decks late", Mine).words == ["2d", "late"]


def test_what_is_assumed_or_set_aside_is_said():
    with pytest.warns(InputWarning, match="pv, shoe: no rule of play"):
        assert Rules.parse("h17 nm pv shoe") == Rules(hit_soft_17=True, mid_shoe_entry=False)
    with pytest.warns(InputWarning, match="taken to be of 8 decks"):
        assert Rules.parse("6.5/8").cut == 338
    with pytest.warns(InputWarning, match="taken to be of 2 decks"):
        assert Rules.parse("h17 1.5/2") == Rules.parse("2d,h17", penetration="78/104")
    with pytest.warns(InputWarning, match="but `penetration=200` is used"):
        assert Rules.parse("80%", penetration=200).cut == 200


@pytest.mark.parametrize(
    ("read", "word", "hint"),
    [
        (Count.load, "hilo", "hi-lo"),
        (Count.load, "omega", "omega-2"),
        (Count.load, "hi-opt", None),
        (Count.load, "hi-opt-3", None),
        (Count.load, "kiss", None),
        (Indices.load, "ilustrious-18", "illustrious-18"),
        (Indices.load, "sweet-16", None),
        (Rules.parse, "vegas-strp", "vegas-strip"),
        (Rules.parse, "h18", None),
        (Rules.parse, "ndaz", None),
    ],
)
def test_a_hint_is_given_only_when_it_is_sure(read, word, hint):
    with pytest.raises(InputError) as refusal:
        read(word)
    assert re.findall(r"Did you mean '(.*)'", str(refusal.value)) == [hint] * bool(hint)


def test_a_solved_chart_draws_solved_indices():
    chart = bjsim.solve("nosplit,nodouble").strategy
    assert "5 indices (solved-5)" in " ".join(
        text.get_text() for text in chart.plot(indices="solved-5").axes[0].texts
    ).replace("\n", " ")
    with pytest.raises(InputError, match="generate_indices"):
        Indices.load("solved-18")


@pytest.mark.parametrize(
    ("question", "cards", "upcard"),
    [
        *(
            (typed, "A,7", 9)
            for typed in ("A7 v 9", "soft 18 vs. 9", "11,7 against a nine", "A-7v9", "ace seven versus 9")
        ),
        *((typed, "8,8", "A") for typed in ("88 v 11", "pair of 8s vs A", "two eights against an ace", "8s8h v As")),
        ("5 4 7 v dealer K", "5,4,7", "T"),
        ("106 v 10", "T,6", "T"),
        ("I have a 5 and a 6 against a 10", "5,6", "T"),
        ("an ace and a 7 v 9", "A,7", "9"),
        ("A 7 v 9", "A,7", "9"),
        ("two 8s v 10", "8,8", "T"),
        ("I have a 10 and a 6 and the dealer shows a 9", "T,6", "9"),
    ],
)
def test_a_hand_in_any_words(question, cards, upcard):
    assert bjsim.hand("nosplit", question) == bjsim.hand("nosplit", cards, upcard)


@pytest.mark.parametrize("question", ["three 7s v 10", "2 8s v 10", "A 5, a 6 v 10", "dealer's 10 v my 9", "9 v my 10"])
def test_a_hand_with_two_meanings_is_refused(question):
    with pytest.raises(InputError, match=r"could be|comes first|'my', is not a card"):
        bjsim.hand("nosplit", question)


def test_a_total_stands_for_its_hands_by_how_often_they_come(cli):
    ten_six, nine_seven = (bjsim.hand("1d", cards, "T").ev["hit"] for cards in ("T,6", "9,7"))
    answer = json.loads(cli("hand 16 v 10 --rules 1d --format json").stdout)
    assert (
        answer["ev"]["hit"] == pytest.approx((15 * 4 * ten_six + 16 * nine_seven) / 76) and "split" not in answer["ev"]
    )
    assert "T,6 (79%), 9,7 (21%)" in cli("hand 16 v 10 --rules 1d").stdout
    assert "given twice" in cli("hand 16 v 10 --up 9", status=2).stderr


def test_rules_as_arguments_and_help_in_groups(cli):
    solved = cli("solve single deck h17 no split").stdout
    assert solved.startswith("1 deck, H17, 3:2, no split") and re.search(
        r"you can expect to lose \$[\d.]+ an hour", solved
    )
    assert "you can expect to" in cli("run 1d h17 nosplit --hands 1e4 --no-save").stdout
    assert cli("help run").stdout == cli("run --help").stdout and "vegas-strip" in cli("help rules").stdout
    for name in ("", *main.list_commands(None), "strategy show"):
        text = cli(f"help {name}").stdout
        assert not re.search(r"\w\.\.\.$", text, re.M) and max(map(len, text.splitlines())) <= 100
    assert re.search(r"Options:\n  --rules.*Counting:", cli("run --help-all").stdout, re.S)


@pytest.mark.parametrize(
    ("text", "plays"),
    [
        ("Split T,T vs 6 at +4", [("pair T", "6", 4, "split")]),
        (
            "12 v 5/6: -1\n16 v 10/J/Q/K: 0",
            [("hard 12", "5", -1, "stand"), ("hard 12", "6", -1, "stand"), ("hard 16", "T", 0, "stand")],
        ),
        (
            "hand,upcard,index,,hand,upcard,index\n12,2,3,,9,7,3\n12,3,2",
            [("hard 12", "2", 3, "stand"), ("hard 12", "3", 2, "stand"), ("hard 9", "7", 3, "double")],
        ),
        ("16 v T: 0\t15 v T: +4", [("hard 16", "T", 0, "stand"), ("hard 15", "T", 4, "stand")]),
        ("hand,upcard,index\n**16**,__T__,<b>0</b>", [("hard 16", "T", 0, "stand")]),
        (
            "When,Mine,Theirs,Go\n+3,12,2,stand\n+4,15,T,stand",
            [("hard 12", "2", 3, "stand"), ("hard 15", "T", 4, "stand")],
        ),
        ("Holding,Showing,Number\n12,2,3\n15,10,4", [("hard 12", "2", 3, "stand"), ("hard 15", "T", 4, "stand")]),
    ],
)
def test_lists_of_plays(text, plays, tmp_path):
    (tmp_path / "plays.txt").write_text(text)
    assert [tuple(row)[:4] for row in Indices.load(tmp_path / "plays.txt").to_frame().to_numpy()] == plays


def test_a_chart_in_any_columns_or_beside_its_indices(tmp_path):
    frame = bjsim.solve("nosplit").strategy.to_frame()
    chart = Strategy.from_frame(frame)
    rows = [f"{code},{up},{hand.split()[1]},{hand.split()[0]}" for (hand, up), code in frame.stack().items()]
    (tmp_path / "long.csv").write_text("\n".join(["a,b,c,d", *rows]))
    assert Strategy.from_file(tmp_path / "long.csv") == chart
    text = re.sub(r"pair (.)", r"\1:\1", frame.to_csv())
    (tmp_path / "both.csv").write_text(f"{text}\n{text.splitlines()[0]}\n15,S,S,S,S,S,H,H,H,4+,H")
    with pytest.warns(InputWarning, match="no part of the chart"):
        assert Strategy.from_file(tmp_path / "both.csv") == chart
    assert len(Indices.load(tmp_path / "both.csv")) == 1


@pytest.mark.parametrize("between", [",", " ", ", "])
def test_every_word_is_read_as_itself(between):
    for word in FIELD_OF:
        said = read_phrases(f"{word}{between}6d", Casino)
        assert (said.words, said.settings) == ([word, "6d"], {})
