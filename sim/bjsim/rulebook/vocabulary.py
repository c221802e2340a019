"""The words in which people describe a table's rules, each brought to one spelling."""

import re

from bjsim.inputs.terms import UNKNOWN, Term, Vocabulary

# What may stand between two phrases. A bracket is an opening one, and a colon counts only before `no`.
JOINS = ("stop", "pause", "bracket", "colon", "and", "or")
STOP, PAUSE, BRACKET, COLON, AND, OR = JOINS

_COUNTING = "one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(number) for number, word in enumerate(_COUNTING.split(), 1)}
_DIGITS |= {"single": "1", "once": "1", "twice": "2"}
_NUMBER = rf"(?:\d*\.\d+|\d+|(?:{'|'.join(_DIGITS)})(?=s?\b))"
_BETWEEN = "(?: ?[:/] ?|-|[ -](?:to|through|out of|of its|of)[ -])"
_FIGURE = rf"{_NUMBER}(?:{_BETWEEN}{_NUMBER}(?![\d%]|d\b|:\d))*(?: ?%)?"
# A figure is spelt together with its unit: `two cards` is `2cards`, and `six-deck` is `6d`.
_UNITS = {
    "d": r"(?:standard )?(?:deck(?:s|\(s\))?|dks?|packs?)",
    "cards": "(?:more |extra |additional |final )?cards?",
    "hands": "(?:total )?hands?",
    "rounds": "rounds?",
    "times": "(?:times?|x|×)",
}
_UNIT = f"[ -]?(?:{'|'.join(_UNITS.values())})"
_ALLOWED = "(?:allowed|permitted|offered|available|possible|enabled|supported|ok)"
_BANNED = "(?:prohibited|forbidden|disallowed|disabled|unavailable|omitted)"
_NATURAL = "(?:blackjacks?|bjs?|naturals?(?: blackjacks?| 21)?)"
_SPLIT = "split(?:s|ting)?"
_TEN = "(?:10|ten|t)s?(?:[ -]valued?)?(?: cards?)?"
_WITH = " ?(?:or|and|/|&) ?(?:an? )?"
_AT_A_PAUSE = r"(?= ?(?:[,;.)|·•]|$))"
_FILLERS = """
    the a an on of to at for up in by is are been has have must will you your player players player's dealer dealers
    dealer's with game games rule rules table it this there use uses used using played from take takes get gets receive
    receives given first initial make makes making creating form total totals max maximum also always option options
    standard style who assumed baseline default typical house casino ruleset set value valued upcard upcards showing
    about approximately exactly configurable actions count counts as worth we our that allows variation variant fixed
    additional ordinary regular normal reach reaches reached most
"""
# Each term is known by its key from here on, but for figures and for those in _AS_TYPED.
_VOCABULARY = Vocabulary(
    {
        # In these the order of the words, or whose cards or moves they are, decides the rule.
        "tieslose": "ties lose|dealer wins (?:on )?(?:all )?(?:ties|pushes)",
        "twentyonewins": "(?<!dealer )(?<!dealer's )21 (?:always )?wins",
        "bjwins": f"(?<!dealer )(?<!dealer's ){_NATURAL} always wins",
        "dealernatural": rf"dealer(?:'?s| has)? {_NATURAL}",
        "exposed": "both (?:of )?(?:the )?dealer'?s? cards (?:are )?(?:dealt )?(?:face[ -]?up|exposed)",
        "obo": "(?:loses? (?:only )?|only (?:wins |loses? )?)(?:the |your )?original bets?(?: only)?"
        "|original bets? only",
        "unread": r"(?:dealer'?s?|hole)(?: (?:cards?|are|is|dealt|both|second|1|2|has|gets))* face[ -]?(?:up|down)"
        r"|(?:players?|you)(?: may| can| must)? (?:hit|stand)s?(?= on| soft| all| \d)"
        rf"|(?:up to|at most|max(?:imum)?(?: of)?) {_NUMBER} decks",
        "truism": rf"{_NATURAL} beats (?:an? |any )?21|aces?(?: counts?| are| is)?(?: as| worth| =)? 1 or 11"
        rf"|(?:face cards?|j/q/k)(?: counts?| are| is)?(?: as| worth| =)? 10|no side[ -]?bets?{_AT_A_PAUSE}",
        "h17": "h ?17|hs17|hits? (?:on )?s17",
        "s17": "s ?17|ss17|stands? (?:on )?s17",
        "soft17": "soft[ -]?17(?:'?s)?",
        "splitaces": f"(?:after )?{_SPLIT} (?:of )?aces?(?: (?:and|with) an? {_TEN})?",
        "aftersplit": f"(?:after|on|following) (?:an? |any )?(?:pair )?{_SPLIT}(?: hands?)?(?! (?:of )?aces?)",
        "tenpair": f"(?:any )?(?:two|2) (?:10|ten)[ -]valued? cards|unlike {_TEN}",
        "aceorten": f"(?:aces?|a){_WITH}{_TEN}|{_TEN}{_WITH}(?:aces?|a)",
        "cutat": "cut (?:card )?at",
        "cutcard": "cut card",
        "left": "cuts?[ -]?off|(?<=deck )cut|(?<=decks )cut|remain(?:s|ing)?|left|from the (?:end|back)",
        "holecard": "hole[ -]?card",
        "evennatural": f"even[ -]money {_NATURAL}",
        "evenmoney": "even[ -]money",
        "facedown": "face[ -]?down",
        "faceup": "face[ -]?up",
        "alldenied": rf"(?:are not|aren't) {_ALLOWED}|are {_BANNED}",
        "denied": rf"(?:(?:is )?not|isn't) {_ALLOWED}|{_BANNED}|(?:no|none|false|off){_AT_A_PAUSE}",
        "not": r"(?:do|does|is|are|may|can) not|(?:ca|do|does|wo|is)n't|cannot|not?(?![:\d])|never|neither|without|w/o",
        "granted": f"{_ALLOWED}|may|can",
        "yes": "yes|true",
        "word": r"d\d+-\d+|(?:no)?suited2:1|(?:no)?\d+(?:d|cards|wins)\b|(?!re-?split)[a-z]+\d+(?![\d%]|[:./-]\d)\w*",
        "money": r"[$€£] ?\d(?:[\d,.]*\d)?",
        "doubles": r"(?:8[ ,/]+)?(?:9[ ,/]+)?10[ ,/]+(?:and |or |& )?11",
        "upto": rf"to {_NUMBER}(?![\d%]|[:./-]\d|{_UNIT}\b)",
        "splits": r"once|twice|(?:[1-3]|one|two|three|single)(?= splits?\b(?! ace))",
        "figure": rf"{_FIGURE}(?:{_UNIT}|(?:(?<=17)|(?<=10)|(?<=ten))'?s)?",
        "deck": "decks?|dks?|packs?",
        "hit": "(?:re-)?hit(?:s|ting)?|draw(?:s|ing)?",
        "stand": "stand(?:s|ing)?|stays?",
        "resplit": f"re[ -]?{_SPLIT}|split again",
        "split": _SPLIT,
        "redouble": "re[ -]?doubl(?:es?|ing)",
        "double": "doubl(?:e[sd]?|ing)(?:[ -]downs?)?|dbl|dd(?= (?:allowed|after|on|any))",
        "surrender": "surrender(?:s|ing)?|surr?|lsr",
        "natural": _NATURAL,
        "pay": "pay(?:s|ing| ?outs?|offs?)?|paid",
        "peek": "pee?ks?|peaks?|peek(?:ing|ed)|checks?",
        "dealt": "pen(?:etration)?|dealt",
        "shuffle": "(?:re-?)?shuffl(?:e[drs]?|ing)",
        "push": "push(?:es)?",
        "tie": "ties?|equal totals",
        "win": "wins?",
        "lose": "loses?|forfeit(?:s|ed)?",
        "refund": "refund(?:s|ed)?|return(?:s|ed)?|back",
        "bet": "bets?|wagers?|stakes?",
        "ace": "aces?",
        "pair": "pairs?",
        "card": "cards?",
        "hand": "hands?|rounds?",
        "fresh": "fresh(?:ly)?",
        "auto": "auto(?:matic(?:ally)?)?",
        "equal": "same|equal|matching",
        "any": f"any(?:thing)?|all|hard{_WITH}soft|soft{_WITH}hard",
        "each": "each|every|per",
        "including": r"includ(?:ing|ed)|incl\.?|even",
        "except": "except|excluding|non",
        "more": r"(?:or|and) (?:more|higher|above)|(?<= 17)\+",
        "less": "(?:or|and) (?:less|lower|below|under)",
        "until": "until|(?:below|under|less than)(?= 17)",
        "vs": r"versus|against|vs?\.?|under|behind|(?:when|if)(?: the)?(?: dealer)?(?: shows| has(?! bl))?",
        AND: "and|&|/",
        OR: "n?or",
        BRACKET: r"[(\[]",
        COLON: r":(?= ?no \w)",
        STOP: r"[;•]|\.(?!\d)",
        PAUSE: r"[,+|)\]·*]|(?<= )-(?= )|but",
        "filler": "|".join(sorted([*_FILLERS.split(), '[-_:=~"]'], key=len, reverse=True)),
        "letters": "[a-z]+",
    }
)
_AS_TYPED = ("word", "money", "letters", UNKNOWN)


def spelt_one_way(text: str) -> list[Term]:
    """Return the terms of some rules in small letters, each in its one spelling, without the fillers."""
    return [term._replace(text=_spelling(term)) for term in _VOCABULARY.split(text) if term.kind != "filler"]


def _spelling(term: Term) -> str:
    if term.kind in _AS_TYPED:
        return term.text
    if term.kind == "doubles":
        return re.split(r"\D", term.text)[0] + "-11"
    if term.kind == "upto":
        return "to" + _in_digits(term.text)
    if term.kind == "splits":
        return _in_digits(term.text) + "times"
    if term.kind == "figure":
        units = [unit for unit, pattern in _UNITS.items() if re.search(f"(?<![a-z]){pattern}$", term.text)]
        return _in_digits(term.text) + "".join(units)
    return term.kind


def _in_digits(text: str) -> str:
    """Return the figure in some words: `6 to 5` is `6-5`, and `three of four` is `3/4`."""
    figure = re.findall(_FIGURE, text)[0]
    figure = re.sub("[ -](?:to|through)[ -]", "-", figure)
    figure = re.sub("[ -](?:out of|of its|of)[ -]", "/", figure)
    return re.sub("[a-z]+", lambda word: _DIGITS[word[0]], figure).replace(" ", "")
