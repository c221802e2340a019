import math

import pytest
from hypothesis import given

from bjsim import InputError, Rules
from bjsim.inputs.numbers import money, rate, signed_money, whole
from tests.examples import casino_rules


@given(casino_rules())
def test_rules_read_back_from_their_words(rules):
    again = Rules.parse(str(rules), penetration=rules.cut and f"{rules.cut} cards")
    assert again == rules
    assert hash(again) == hash(rules)
    assert eval(repr(rules)) == rules


def test_words_keywords_and_letter_case_agree():
    assert Rules.parse("H17, LS", decks=2) == Rules(decks=2, hit_soft_17=True, surrender="late")
    assert Rules.parse("csm") == Rules.parse("fresh")
    assert Rules.parse("inf").decks == math.inf


def test_a_word_overrides_a_preset_and_decks_override_a_word():
    rules = Rules.parse("vegas-strip,h17,2d", decks=8)
    assert (rules.decks, rules.hit_soft_17, rules.surrender, rules.resplit_aces) == (8, True, "late", True)


def test_other_games_have_their_own_tables():
    assert Rules(game="classic") == Rules.parse("1d,s17,fresh,nodouble,nosplit,noins", game="classic")
    assert (Rules(game="shoe").cut, Rules(game="shoe", decks=2).cut) == (312 - 26, 104 - 26)


@pytest.mark.parametrize(
    ("typed", "cut"),
    [
        (None, 234),
        ("75%", 234),
        ("0.75", 234),
        (0.75, 234),
        ("4.5/6", 234),
        (234, 234),
        ("75 cards", 75),
        ("75/312", 75),
        ("1", 1),
        ("1.0", 312),
        ("83.3%", 260),
    ],
)
def test_penetration(typed, cut):
    assert Rules.parse(penetration=typed).cut == cut


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        ("h71", {}, "Did you mean 'h17'"),
        ("vegas-stirp", {}, "Did you mean 'vegas-strip'"),
        ("h17,s17", {}, "contradict"),
        ("downtown,european", {}, "contradict"),
        ("es,exposed", {}, "Early surrender comes before"),
        ("dsa", {}, "nhsa forbids"),
        ("d11-8", {}, "no range of totals"),
        ("13d", {}, "limit"),
        ("", {"decks": 13}, "1 to 12"),
        ("", {"penetration": 313}, "outside the shoe"),
        ("", {"penetration": 75}, "Write 75%, or 75/312"),
        ("2d", {"penetration": "30"}, "Write 30%, or 30/104"),
        ("1d", {"penetration": 100.0}, "could be a share or cards"),
        ("2d, penetration 65", {}, "Write 65%, or 65/104"),
        ("", {"penetration": "1/0"}, "outside the shoe"),
        ("fresh", {"penetration": "50%"}, "no cut card"),
        ("h17", {"game": "chase"}, "no choice of soft 17"),
        ("hit,hardaces", {"game": "showdown"}, "Choose one"),
        ("", {"game": "chace"}, "Did you mean 'chase'"),
        ("missing.toml", {}, "Cannot read missing.toml"),
    ],
)
def test_bad_rules_name_the_cause(words, options, message):
    with pytest.raises(InputError, match=message):
        Rules.parse(words, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'rules = "2d,h17,ls,ndas"\npenetration = "50%"',
        "decks = 2\r\nhit_soft_17 = True\r\nsurrender = “late”\r\ndouble-after-split = false\r\npenetration = 0.5",
        '[rules]\n# café\npreset = "downtown"\nLS = true\ndas = false\npenetration = 52',
    ],
)
def test_rules_files_as_people_save_them(tmp_path, text, encoding):
    (path := tmp_path / "table.toml").write_bytes(text.encode(encoding))
    assert Rules.parse(path) == Rules.parse("2d,h17,ls,ndas", penetration="52/104")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("deks = 2", "at 'deks'.*Did you mean 'decks'"),
        ('surrender = "lat"', "at 'surrender'"),
        ("surrender = true", "at 'surrender'"),
        ('rules = "h17"\nhit_soft_17 = false', "contradict"),
        ("decks = ", "not valid TOML.*(line 1|end of document)"),
        ("", "holds no rules"),
        ("format_version = 2", "Upgrade"),
        ("penetration = 999", "table.toml.*outside the shoe"),
        pytest.param("#" * 2**21, "limit of 1 MB", id="too large"),
    ],
)
def test_bad_rules_files_name_the_place(tmp_path, text, message):
    (path := tmp_path / "table.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        Rules.parse(path)


@pytest.mark.parametrize("typed", ["1e7", "10M", "10m", "10_000_000", "10,000,000", "0.01B", 1e7])
def test_ways_to_type_a_number(typed):
    assert whole(typed, "Hands", 1, 10**15) == 10**7


@pytest.mark.parametrize(
    ("read", "typed", "meanings"),
    [
        (rate, "0.5", "0.5% or 50%"),
        (rate, 0.2, "0.2% or 20%"),
        (rate, "1", "1% or 100%"),
        (money, "30.000", "30000 or 30"),
        (money, "$2.500", "2500 or 2.5"),
        (signed_money, "-1.500", "1500 or 1.5"),
    ],
)
def test_a_number_with_two_meanings_is_refused_with_both(read, typed, meanings):
    with pytest.raises(InputError, match=meanings):
        read(typed, "It")


def test_a_number_with_one_meaning_is_read():
    assert (rate("50%", ""), rate(0.19, ""), money("7.50", ""), money(30.0, "")) == (0.5, 0.19, 7.5, 30)
