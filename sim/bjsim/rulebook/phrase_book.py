"""The phrases in which people state each rule, as sets of the vocabulary's terms in any order.

A phrase needs each of its terms once, and may have those in its brackets. `a|b` is either term, and `#` any number.
`^` keeps a phrase for the start of a clause, unless it is negated or allowed in so many words.

Its meaning is some rule words, and after ` / ` those of its denial. `{}` is a number of its figure. `=` marks what is
no word: the cut, what is behind it, a range of decks, or something to set aside, doubt or refuse.
"""

from bjsim.rulebook.words import SURVEY_CODES

ACES = "aces"
REFUSE = "refuse="
_SHARE = "#%|#.#%|#/#|#.#/#|#.#"
_USUAL_ODDS = "3:2|3-2|3/2|6:5|6-5|6/5|7:5|7-5|7/5"
_EVEN = "1:1|1-1|evenmoney"
_HALF = "half|50%|1/2 (bet original main refund lose costs)"  # of a bet, and no penetration
_PAIRS = "any pair 2cards equal card"

# The phrases that stand by themselves, by their subject. Of two that are as long, the first is meant.
RULES = {
    "decks": {
        ", ".join(f"{decks}d {52 * decks}cards (shoe)" for decks in (2, 4, 6, 8)): "{}d",
        "#d (52cards|card shoe deck), # deck (52cards|card shoe number)": "{}d",
        "#-#d|#/#d|#/#/#d (shoe)": "decks={figure}",
        "multi|multiple deck": "decks=multiple",
        "sd": "1d",
        "double deck (shoe), dd": "2d",
        "infinite (deck shoe)": "inf",
    },
    "soft 17": {
        "hit soft17 (any), h17": "h17 / s17",
        "stand soft17 (any), stand 17 (any more), s17": "s17 / h17",
        "hit 16|to16|to17 (any less), hit until 17, stand hard 17 (more)": "",
    },
    "natural": {
        "natural 1.5|1.5times|1.5:1|1.5-1 (pay)": "3:2",
        "natural 1.2|1.2times|1.2:1|1.2-1 (pay)": "6:5",
        "natural pay evenmoney, evennatural": "1:1",
        f"natural #:#|#-#|{_USUAL_ODDS} (pay|win profit bet), natural #/# pay": "{}:{}",
        f"#:#|{_USUAL_ODDS}, ^{_USUAL_ODDS} pay": "{}:{}",
    },
    "split 21": {
        f"21 split|aftersplit|splitaces {_EVEN} (pay hand), natural aftersplit|splitaces {_EVEN} (pay)": "",
        "21 split|aftersplit|splitaces not natural (hand and), not natural aftersplit|splitaces (bonus)": "",
    },
    "double": {
        "double aftersplit (pair), das|ds|doas": "das / ndas",
        "double aftersplit except ace, das except ace": "das nodsa",
        "double any aftersplit (2cards including)": "da2 das",
        "^double": " / nodouble",
        "double 2cards (only hand), double 1cards (only)": "",
        "double any (2|2cards card hand only), da, d any": "da2",
        "double #-# (hard 2cards hand only)": "d{figure}",
        "double 11 only (hard), d11": "d11-11",
        "double any number card, double 3 more card, double after hit, dany": "dany / nodany",
        "redouble": "redouble / noredouble",
        "rescue (double), ddr": "rescue / norescue",
    },
    "split": {
        f"^split ({_PAIRS})": " / nosplit",
        "split tenpair": "",
        f"split 1times ({_PAIRS} only each hand), 2hands|to2 split|resplit ({_PAIRS} only), spl1|nrs|rsp2": "sp2",
    },
    "resplit": {
        "resplit (any pair)": "sp4 / sp2",
        f"3hands|4hands (split|resplit {_PAIRS} only), to3|to4 split|resplit ({_PAIRS}), rsp3|rsp4": "sp{}",
        "resplit 4": "sp4",
        f"split 2times ({_PAIRS} only each hand), spl2": "sp3",
        f"split 3times ({_PAIRS} only each hand), resplit 3times 4hands, spl3": "sp4",
    },
    ACES: {
        "resplit ace|splitaces": "rsa / nrsa",
        "3hands|4hands splitaces (resplit), 3hands|4hands resplit ace": "rsa sp{}",
        "splitaces 1times|2hands (only), ace split 1times (only)": "nrsa",
        "hit splitaces, hit ace aftersplit": "hsa / nhsa",
        "splitaces|ace 1cards (aftersplit dealt each only)": "nhsa",
        "double splitaces": "dsa / nodsa",
    },
    "surrender": {
        "surrender (late)": "ls / ns",
        "surrender late only": "ls",
        "surrender early (full), surrender before peek (natural)": "es",
        "surrender early 10 (vs only), es 10": "es10",
    },
    "insurance": {
        "insurance (bet)": "ins / noins",
        "insurance 2:1|2-1 (pay)": "ins",
    },
    "hole card": {
        "not peek|holecard obo (european pause), enhc obo (pause)": "obo",
        "obo (only win vs|after natural|dealernatural)": "obo",
        "peek ace only (natural vs)": "peekace",
        "not peek|holecard european, nhc, lose any natural|dealernatural (vs bet)": "enhc",
        "peek (holecard natural vs aceorten american|us), holecard (american|us)": "peek / enhc",
    },
    "charlie": {"#cards charlie, # charlie": "charlie{}"},
    # These have no details. A code's neighbour is another rule, as the 50% of `LS 50%` is.
    "codes": {
        "ls": "ls / ns",
        "ins": "ins / noins",
        "rsa": "rsa / nrsa",
        "hsa": "hsa / nhsa",
        "dsa": "dsa / nodsa",
        "^charlie": f"{REFUSE} / nocharlie",
        "mid shoe entry, midshoe": "midshoe / nm",
    },
    "other": {
        "rsa3|rsa4": "rsa sp{}",
        "nds|nodas": "ndas",
        "nls|nols|nosurr|nosurrender": "ns",
        "norsa": "nrsa",
        "nohsa": "nhsa",
        "nmse": "nm",
        "hit, 1cards dealt": REFUSE,
        "48cards (deck), spanish deck": "48cards / 52cards",
        "22 push (any), push22": "push22 / nopush22",
        "tieslose": "tieslose / notieslose",
        "tie push, push|tie refund bet": "notieslose",
        "twentyonewins": "21wins / no21wins",
        "facedown (any card|2cards dealt), pitch (dealt), hand held": "facedown",
        "faceup (any card|2cards dealt)": "faceup",
        "spanish 21": "spanish21",
        "free bet": "freebet",
        "double exposure": "double-exposure",
        "vegas|lv strip (classic las)": "vegas-strip",
        "vegas downtown (las)": "downtown",
        "atlantic city": "atlantic-city",
        f"hand shuffle|dealt, shoe dealt, {'|'.join(SURVEY_CODES)}": "aside=",
        # These hold in every game.
        "natural, granted, truism, hit stand pause|and|or, 2cards dealt (each)": "",
        f"win {_EVEN} (pay), 21 stand auto (hand), not evenmoney": "",
    },
    "shuffle": {
        "continuous shuffle (machine), csm": "csm / cut",
        "shuffle each hand (fresh after|before shoe|deck), fresh each hand (shoe|deck dealt)": "csm / cut",
        "each hand dealt full shoe": "csm",
        "cutcard (shuffle)": "cut",
        "#rounds (shuffle after|each shoe dealt)": "cut={} rounds",
        f"{_SHARE} dealt (deck|shoe card cutat|cutcard shuffle after|vs)": "cut={figure}",
        "#/#cards dealt (shoe shuffle 1times), # dealt|cutat": "cut={figure}",
        "#cards dealt|cutat": "cut={} cards",
        f"{_SHARE} (cutat|cutcard shuffle after)": "share={figure}",
        "#% left (deck|shoe card cutat|cutcard shuffle vs)": "left={figure}",
        "#d|#.#d left (cutat|cutcard shuffle vs)": "behind={}",
        f"{_SHARE} cut": "either={figure}",
        "#d|#.#d cut": "either={} decks",
    },
}
PERMISSIONS = ("double", "split", "resplit", ACES, "surrender", "insurance", "codes")

# What may follow a phrase of each subject, without naming it again.
DETAILS = {
    "decks": {f"{_USUAL_ODDS} pay": "{}:{}", "each hand (fresh dealt)": "csm", "52cards deck|each": ""},
    "soft 17": {"including soft|soft17, any (17)": "s17", "hard 17, a6": ""},
    "split 21": {f"{_EVEN} (pay), not 3:2|natural": ""},
    "double": {
        "^aftersplit (including), including aftersplit": "das / ndas",
        "except splitaces": "nodsa",
        "any (2cards hand)": "da2",
        "2cards (only), 1cards (only dealt)": "",
    },
    "split": {"1times (only each hand), 2hands": "sp2", f"pair|2cards ({_PAIRS} only), tenpair": ""},
    "hole card": {"american|us": "peek"},
    "resplit": {"except|not ace": "nrsa", "including ace": "rsa"},
    ACES: {
        "resplit": "rsa / nrsa",
        "hit": "hsa / nhsa",
        "double": "dsa / nodsa",
        "1cards (each only), stand (auto)": "nhsa",
        "not further action": "nhsa nrsa",
        "not natural": "",
    },
    "surrender": {
        f"{_HALF}, 2cards (any only), any (vs card), not|denied aftersplit (surrender)": "",
        "after peek (natural)": "ls",
        f"^{_SHARE}": REFUSE,
    },
    "insurance": {
        f"{_HALF}, ace (vs only), 2:1|2-1 (pay), dealernatural (vs), evenmoney": "",
        f"#:#|#-# (pay), ^{_SHARE}, 100%": REFUSE,
    },
    "charlie": {"#:#|#-# (pay)": REFUSE},
}
