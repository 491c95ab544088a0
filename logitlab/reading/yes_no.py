"""The many ways to write yes and no."""

from collections.abc import Iterable

# Each is no, then yes.
PAIRS = [
    tuple(pair.split("/"))
    for pairs in (
        "no/yes n/y false/true f/t 0/1 n/yes f/true false/t x/o",
        "아니오/예 아니요/예 아니오/네 아니요/네 거짓/참 무/유 없음/있음 없다/있다 부/여",
        "いいえ/はい 否/是 無/有 无/有 нет/да",
        "nein/ja n/j falsch/wahr nee/ja nej/ja nei/ja non/oui n/o faux/vrai nie/tak ne/ano",
        "no/sí no/si no/sì não/sim falso/verdadero falso/verdadeiro falso/vero",
    )
    for pair in pairs.split()
]
# Any other word this short, such as F, N, 여 or ja, also needs its opposite to be there.
SHORTEST_WORD = 3
PLAIN_THOUGH_SHORT = {"no", "y", "0", "1", "예", "네", "있음", "없음", "있다", "없다"}
MOST_OTHER_ANSWERS = 3  # such as "maybe" and "don't know"


def answers_among(labels: Iterable[str]) -> dict[str, bool]:
    """Whether each label that means yes or no means yes. The labels must be in lower case.

    It is empty if the other labels show these to be numbers or codes, as in 0, 1, 2 or NO, SE, DK.
    """
    present = set(labels)
    answers = {
        word: bool(place)
        for pair in PAIRS
        for place, word in enumerate(pair)
        if word in present
        and (present >= set(pair) or len(word) >= SHORTEST_WORD or word in PLAIN_THOUGH_SHORT)
    }
    others = present - answers.keys()
    has_codes = any(
        not any(map(str.isalpha, each)) or (len(each) < SHORTEST_WORD and each.isascii())
        for each in others
    )
    return {} if has_codes or len(others) > MOST_OTHER_ANSWERS else answers


def commonest_pair(rows: dict[str, int]) -> tuple[str, ...]:
    """The no and the yes that belong together and have the most rows; empty if none do."""
    present = [pair for pair in PAIRS if rows.keys() >= set(pair)]
    return max(present, key=lambda pair: sum(rows[word] for word in pair), default=())
