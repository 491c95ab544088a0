"""The order that labels have by their meaning: events, scales, the calendar and ranges."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from math import prod

from logitlab.reading.yes_no import answers_among

Rank = tuple[float, ...]
MOST_LABELS, LONGEST_LABEL = 200, 80

# Answers that stand on no scale, and come after those that do.
UNDECIDED = re.compile(
    r"others?|unknown|missing|refused|unsure|maybe|not (sure|applicable|stated|known)"
    r"|no (answer|opinion|response)|(i )?(don.?t|do not) know|prefer not.*"
    r"|indeterminate|inconclusive|equivocal|weiss nicht|keine angabe|ne sait pas|no sabe"
    r"|기타|(잘 )?(모름|모르겠[다음])|(모름/)?무응답|미상|해당 ?(사항 ?)?없음|판정 ?(불가|보류)"
)

# Of two labels, the one that is not the event.
BASELINE = re.compile(
    r"((healthy|normal) )?(controls?|ctrl|ctl)( group)?|placebo|sham|healthy|normal|benign|none"
    r"|legit(imate)?|genuine|neg(ativ[eoa]?)?|-|absent|대조군?|통제(군|집단)|위약군?|정상군?|음성"
    r"|[陰阴]性|良性|正常|[対对]照[群组]?|kontrolle|gesund|témoins?|négatif|sain|sano"
)
NEGATED = re.compile(
    r"((did|does|is|was|will) )?(not?|non|never|without|nicht|keine?|ohne|pas|sans|sin|não|sem) .*"
    r"|\w+n['’]t .*|안 .*|.*(없음|없다|않음|않다|안 ?함|안 ?됨|아님|なし)"
)
NEGATION = r"(?:not?|non|un|in|im|ir|il|dis|ab|nicht|[비미불무부非未不無无]) ?"
AFFIRMATION = r"[유기有既已]?"  # 유증상 against 무증상, 기혼 against 미혼
EVENT = re.compile(
    r"dead|died|death|deceased|malignant|cancer|diseased?|fraud(ulent)?|churn(ed)?|attrited( \w+)?"
    r"|defective|사망|악성|이탈|해지|연체|부도|불량|재발|퇴사|死亡|悪性|恶性|verstorben|décédée?"
)

# Each scale lists its steps, lowest first, with commas between them.
SCALES = [
    "stay(ed)?|retained|current|active, left|leave|quit|resigned|cancell?ed|exited",
    "(fully )?paid( off)?|repaid|current, default(ed)?|charged off",
    "reject(ed)?|denied|declined, accept(ed)?|approved?|admit(ted)?",
    "실패|패|패배|탈락|거절|반려|失敗|失败, 성공|승|승리|합격|통과|승인|成功",
    (
        "jan(uary?|vier|uari|eiro)?|ene(ro)?|gen(naio)?, feb(ruary?|rero|braio|ruari)?|f[eé]v(r"
        "|rier|ereiro)?, mar(ch|s|zo|ço)?|märz?|mrz|maart, apr(ile?)?|a[vb]r(il)?, ma[yi]o?|mei"
        "|mag(gio)?, jun([ei]|io|ho)?|juin|giu(gno)?, jul([yi]|io|ho)?|juil(let)?|lug(lio)?,"
        " aug(ust|ustus)?|ao[uû]t|ago(sto)?, sept?(ember|embre|iembre)?|set(tembre|embro)?,"
        " o[ck]t(ober|obre|ubre)?|ott(obre)?|out(ubro)?, nov(ember|embre|iembre|embro)?,"
        " d[eé][cz](ember|embre|embro)?|dic(iembre|embre)?"
    ),
    (
        "mon?(day)?, tu(e|es|esday)?, we(d|ds|dnesday)?, th(u|ur|urs|ursday)?, fri?(day)?,"
        " sat?(urday)?, sun?(day)?"
    ),
    ", ".join(f"{day}(요일)?" for day in "월화수목금토일"),
    ", ".join(f"{day}(曜日?)?" for day in "月火水木金土日"),
    ", ".join(f"(星期|周|週)[{day}]" for day in (*"一二三四五六", "日天")),
    "mo(ntag)?, di(enstag)?, mi(ttwoch)?, do(nnerstag)?, fr(eitag)?, sa(mstag)?, so(nntag)?",
    (
        "lun(di|es|edì)?, mar(di|tes|tedì)?, mer(credi|coledì)?|mi[eé](rcoles)?,"
        " jeu(di)?|jue(ves)?|gio(vedì)?, ven(dredi|erdì)?|vie(rnes)?, sam(edi)?|s[aá]b(ado|ato)?,"
        " dim(anche)?|dom(ingo|enica)?"
    ),
    "spring|봄|春, summer|여름|夏, autumn|fall|가을|秋, winter|겨울|冬",
    "새벽, morning|아침, 오전, noon|midday|점심|낮, afternoon|오후, evening|저녁, night|밤|야간",
    "xxs, xs, s, m, l, xl, xxl|2xl, xxxl|3xl",
    "l, m, h",
    "최[하저]#, [하저소초低下小]#, 중하#, [중中]#|보통, 중상#, [상고대高上大]#, 최[상고]#|특대",
    "underweight|저체중, normal( weight)?|정상, overweight|과체중, obese|obesity|비만, 고도 ?비만",
    "beginner|novice|basic, intermediate, advanced, expert",
    "무학, 초졸( ?이하)?, 중졸( ?이하)?, 고졸( ?이하)?, 전문대졸, 대졸( ?이상)?, 대학원졸( ?이상)?",
    (
        "never|전혀( 안 ?함| 없[음다])?|nie|jamais|nunca, almost never|very rarely,"
        " rarely|seldom|거의 (안 ?함|없[음다])|드물게|selten|rarement, occasionally|가끔,"
        " sometimes|때때로|종종|manchmal|parfois|a veces, often|frequently|자주|oft|souvent,"
        " usually|very (often|frequently)|almost always|매우 자주, always|항상|immer|toujours"
    ),
    "never, yearly|annually, quarterly, monthly, weekly, daily",
    (
        "very (poor|bad)|terrible, poor|bad, below average, fair, average|ok(ay)?, above average,"
        " good, very good, excellent"
    ),
    (
        "not( at all)?, not (very|so|too), slightly|a little, somewhat, moderately|fairly,"
        " |quite( a bit)?, very( much)?|a lot, extremely"
    ),
]
KOREAN_KIND = "(형|급|위권?|층|위험군?|소득층?|등급|학년)?"  # for # above, as in 소형 and 고위험

# Scales with two ends, on which an adverb says how far out a label stands.
ENDS = {
    -1: r"disagree|oppose|(dis|un)satisfied|un(likely|important|happy)|low|small|short|negative|bad"
    r"|poor|cold|weak|그렇지 ?않[다음]|아니다|불만족?(한다|함|스럽다)?|비동의|반대(한다)?"
    r"|(동의|만족)(하지 ?않(는다|음)| ?안 ?함)|낮[음다]|나쁨|나쁘다|적[음다]|부정적?"
    r"|niedrig|gering|klein|unzufrieden|stimme nicht zu|faible|bas(se)?|petit|pas d.accord"
    r"|insatisfait|bai?[jx][oa]|en desacuerdo|insatisfecho",
    0: r"neutral|neither.*|undecided|med(ium)?|mid(dle)?|moderate|average|normal|intermediate"
    r"|보통(이다)?|중립|중간|그저 그렇다|mittel|teils.teils|weder.*|moyen(ne)?|neutre|m[eé]di[oa]"
    r"|ni .*",
    1: r"agree|support|satisfied|likely|important|happy|high|large|big|long|positive|good|hot"
    r"|strong|그렇다|그러함|(만족|동의|찬성)(한다|함|스럽다)?|[높좋많][음다]|긍정적?|hoch|gross"
    r"|zufrieden|stimme zu|élevée?|haute?|grand|d.accord|satisfait|alt[oa]|de acuerdo|satisfecho",
}
ADVERBS = {
    4: r"extremely|completely|totally|extra|überhaupt|voll und ganz|tout à fait|du tout|totalmente",
    3: r"strongly|very|highly|매우|아주|전혀|적극|sehr|gar|voll|très|muy|muito",
    1.5: r"somewhat|moderately|mostly|fairly|rather|tend to|대체로|다소|별로|eher|plutôt|algo",
    1: r"slightly|약간|조금",
}

# Ranges: 5-9, <5, 10+, $10k to $20k, 20대, (0, 5], 100만원 미만, 6 months.
MULTIPLES = {"k": 1e3, "m": 1e6, "백": 1e2, "천": 1e3, "만": 1e4, "万": 1e4, "억": 1e8}
AMOUNT = re.compile(
    r"((?:(?<![^(\[<>=≤≥])-|(?<=to )-)?(?:\d*\.?\d+(?:e[-+]\d+)?|\binf\b)) ?([백천만万억]+|[km]\b)?"
)
BELOW = (
    r"<|≤|\b(?:under|below|less|fewer|younger|up to|unter|bis zu|moins|menos)\b"
    r"|미만|이하|未満|以下"
)
ABOVE = r">|≥|\+|\b(?:over|above|more|older|plus|über|ab|mehr|más)\b|이상|초과|以上"
RANGE_WORDS = rf"{BELOW}|{ABOVE}|\b(?:to|or|and|than|from|between|bis|als|de|x|old)\b|[\W_]"
DAYS = {
    r"min(ute)?s?|분": 1 / 1440,
    r"h(ou)?rs?|시간": 1 / 24,
    r"days?|일": 1,
    r"weeks?|주일?": 7,
    r"months?|개월|달": 365 / 12,
    r"y(ea)?rs?|년": 365,
}
NO_AMOUNT = re.compile(r"none|never|zero|없음|없다")
NUMBERED = re.compile(r"(\d+)(?:[.):=] ?| ?- ?| )[^\d]+|(\d+)")  # 1 = never, 2, 3, 4 = always


def order_of(labels: Sequence[str]) -> list[int]:
    """The labels' places in the order of their meaning, or as they are if they have none.

    They must be in lower case. Of two, the event comes last, which makes it the positive class.
    """
    places = list(range(len(labels)))
    if not 1 < len(labels) <= MOST_LABELS or max(map(len, labels)) > LONGEST_LABEL:
        return places
    ranked = [place for place in places if not UNDECIDED.fullmatch(labels[place])]
    texts = [labels[place] for place in ranked]
    words = [re.sub(r"[\W_]+", " ", text).strip() or text for text in texts]
    if len(texts) < 2:
        return places
    ranks = (
        _as_answers(texts)
        or _as_ranges(texts)
        or _as_event([re.sub(r"(?<=\w)[-_](?=\w)", " ", text) for text in texts])
        or _on_scale(words)
        or _on_scale(_without_common_words(words))
    )
    if not ranks or ranks == sorted(ranks):
        return places
    order = [place for _, place in sorted(zip(ranks, ranked, strict=True))]
    return order + [place for place in places if place not in ranked]


def _each(rank: Callable[[str], Rank | None], labels: list[str]) -> list[Rank] | None:
    """Every label's rank; None if one has none, or all have the same."""
    ranks = []
    for label in labels:
        if (own := rank(label)) is None:
            return None
        ranks.append(own)
    return ranks if len(set(ranks)) > 1 else None


def _as_answers(labels: list[str]) -> list[Rank] | None:
    answers = answers_among(labels)
    return _each(lambda label: (answers[label],) if label in answers else None, labels)


def _as_event(labels: list[str]) -> list[Rank] | None:
    """Ranks two labels if one is the usual state, denies the other, or names an event."""

    def rank(label: str) -> Rank:
        other = labels[1 - labels.index(label)]
        denial = re.fullmatch(rf"{NEGATION}(.+)\n{AFFIRMATION}\1", f"{label}\n{other}")
        is_negated = denial or NEGATED.fullmatch(label)
        return not BASELINE.fullmatch(label), not is_negated, bool(EVENT.fullmatch(label))

    return _each(rank, labels) if len(labels) == 2 else None


def _on_scale(labels: list[str]) -> list[Rank] | None:
    # Two initials are more often something else, as M and S are married and single.
    if len(labels) == 2 and all(len(label) < 3 and label.isascii() for label in labels):
        return None
    for scale in SCALES:
        steps = scale.replace("#", KOREAN_KIND).split(", ")
        if ranks := _each(partial(_step, steps), labels):
            return ranks
    return _each(_between_ends, labels)


def _step(steps: list[str], label: str) -> Rank | None:
    return next(((at,) for at, step in enumerate(steps) if re.fullmatch(step, label)), None)


def _between_ends(label: str) -> Rank | None:
    """Below 0 for "disagree" and above for "agree", and farther out with "strongly"."""
    if re.fullmatch(r"(lower|upper) mid(dle)?|medium (low|high)", label):
        return (-1 if "low" in label else 1,)
    strength, bare = 2.0, label
    for own, adverbs in ADVERBS.items():
        bare, found = re.subn(rf"\b(?:{adverbs})(?![a-z])", "", bare)
        if found:
            strength = own
            break
    bare = " ".join(bare.split())
    return next(
        ((end * strength,) for end, words in ENDS.items() if re.fullmatch(words, bare)), None
    )


def _without_common_words(labels: list[str]) -> list[str]:
    """Such as "low" and "high", from "low risk" and "high risk"."""
    common = set.intersection(*(set(label.split()) for label in labels))
    return [" ".join(word for word in label.split() if word not in common) for label in labels]


def _as_ranges(labels: list[str]) -> list[Rank] | None:
    """Ranks by the numbers in the labels, if those share one unit, or all have units of time."""
    dotted = re.findall(r"\d*\.\d+", " ".join(labels))
    thousands = ",. " if all(re.fullmatch(r"[1-9]\d*\.\d{3}", each) for each in dotted) else ", "
    bare = {
        label: _plain_numbers(label, thousands)
        for label in labels
        if not NO_AMOUNT.fullmatch(label)
    }
    units = {label: _units(text) for label, text in bare.items()}
    named = [[unit.removesuffix("s") for unit in own] for own in units.values() if own]
    is_time = all(own and all(map(_in_days, own)) for own in units.values())

    def rank(label: str) -> Rank | None:
        if label not in bare:
            return (0, -2)
        values = _amounts(bare[label])
        if is_time and values:
            values = [
                values[0] * _in_days(units[label][0]),
                values[-1] * _in_days(units[label][-1]),
            ]
        is_open = len(set(values)) == 1
        side = bool(re.search(ABOVE, label)) - bool(re.search(BELOW, label)) if is_open else 0
        return (values[0], side, *values[1:]) if values else None

    def number(label: str) -> Rank | None:
        return (float(found[1] or found[2]),) if (found := NUMBERED.fullmatch(label)) else None

    # A2 and A10 are codes, unlike "age 5-9" and "age 10+".
    are_codes = all(re.fullmatch(r"[a-z]+\W?\d+", label) and units[label] for label in bare)
    if len(bare) > 1 and (is_time or (len(set(map(frozenset, named))) <= 1 and not are_codes)):
        return _each(rank, labels)
    return _each(number, labels)


def _plain_numbers(label: str, thousands: str) -> str:
    """The label with its numbers as Python writes them."""
    if re.fullmatch(r"[(\[][^,]*,[^,]*[)\]]", label):  # an interval, from pandas or R
        return re.sub(", ?", " to ", label)
    label = re.sub(" [aà] ", " to ", label)
    return re.sub(
        r"(?<=\d),(?=\d)", ".", re.sub(rf"(?<=\d)[{thousands}](?=\d{{3}}(?!\d))", "", label)
    )


def _units(label: str) -> list[str]:
    return re.sub(RANGE_WORDS, " ", AMOUNT.sub(" ", label)).split()


def _in_days(unit: str) -> float:
    return next((days for words, days in DAYS.items() if re.fullmatch(words, unit)), 0)


def _amounts(label: str) -> list[float]:
    """The label's numbers. Both of 10-20k are thousands, and 1억 5천만 is one number."""
    found = list(AMOUNT.finditer(label))
    numbers = [float(each[1]) for each in found]
    factors = [prod(MULTIPLES[sign] for sign in each[2] or "") for each in found]
    if len(found) > 1 and factors[0] == 1 and numbers[0] <= numbers[1]:
        factors[0] = factors[1]
    values: list[float] = []
    for at, each in enumerate(found):
        continues = (
            at and found[at - 1][2] and not label[found[at - 1].end() : each.start()].strip()
        )
        values.append(numbers[at] * factors[at] + (values.pop() if continues else 0))
    return values
