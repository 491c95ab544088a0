"""Labels that mean yes or no, name an event, or have an order of their own."""

import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.model_selection import train_test_split

import logitlab
from logitlab.features.setup.columns import profile
from logitlab.preparing.choices import Choices
from logitlab.preparing.prepare import prepare
from logitlab.reading.file import read_table
from tests.helpers import csv_of


def column_of(cells):
    return read_table(csv_of({"n": range(9 * len(cells)), "a": cells * 9})).columns["a"]


IN_ORDER = """
control;case
Healthy control;AD
normal;cancer
normal;abnormal
placebo;drug
음성;양성
양성;악성
정상;비정상
대조군;환자군
생존;사망
실패;성공
불합격;합격
비흡연;흡연
미가입;가입
무증상;유증상
미혼;기혼
구매 안함;구매
아니오;네
-;+
阴性;阳性
not churned;churned
Non-Fraud;Fraud
nonresponder;responder
no_disease;disease
unemployed;employed
inactive;active
didn't buy;bought
kein Kauf;Kauf
nein;ja
X;O
stayed;left
survived;died
Fully Paid;Charged Off
normal;low
음성;양성;판정불가
January;February;March;April;May;June;July;August;September;October;November;December
mar;apr;sept.;oct;dec
Januar;März;Mai;Dezember
janvier;février;août
enero;abril;diciembre
1월;2월;10월;12월
Mon;Tue;Wed;Thu;Fri;Sat;Sun
Thur;Fri;Sat;Sun
월요일;화요일;금요일;일요일
월;화;수;목;금
Montag;Dienstag;Freitag
lunes;martes;jueves
봄;여름;가을;겨울
low;high
Low;Medium;High;Unknown
very_low;low;moderate;high;very_high
low risk;mid risk;high risk
Low income;Lower middle income;Upper middle income;High income
small;med;big
S;M;L;XL
L;M;H
하;중;상
저위험;중위험;고위험
매우 낮음;낮음;보통;높음
niedrig;mittel;hoch
Poor;Fair;Good;Very good;Excellent
Never;Rarely;Sometimes;Often;Always
Strongly disagree;Disagree;Neither agree nor disagree;Agree;Strongly agree;Don't know
Very dissatisfied;Somewhat dissatisfied;Neutral;Somewhat satisfied;Very satisfied
Not at all important;Slightly important;Important;Very important
전혀 그렇지 않다;그렇지 않다;보통이다;그렇다;매우 그렇다;모름
매우불만족;불만족;보통;만족;매우만족
stimme gar nicht zu;stimme eher zu;stimme voll zu
1 = never;2;3;10 = always
<5;5-9;10+
None;1-2;3 to 9;10 or more
0;1;2;3-9;10+
Under 18;18–24;25–64;65 and over
age 5-9;age 10-14;age 15+
10대 미만;10대;20대;60대 이상
9세 이하;10~19세;20세 이상
100만원 미만;100~200만원;200만원 이상 1억원 미만;1억 5천만원 이상
Less than $5,000;$5,000 - $19,999;$20k-$100k;Over $100,000
5-20k;20-100k;100k+
unter 500;500-999;1.000-1.999;10.000+
(-inf, -5.0];(-5.0, 7.999];(7.999, 25.0];(25.0, inf]
(5,100];(100,200];(200,1e+03]
< 6 months;6 months - 1 year;2 years;10+ years
"""
ALPHABETICAL = """
female;male
left;right
M;S
N;S
N;T
미국;한국
부산;서울
대구;중구
north;south
A10;A2;B1
c10;c2;c3
10A;2B
Ann;April;June;May
금;동;은
High Street;Low Road
case;pallet
No;No internet service;Yes
no;unknown;yes
A;C;G;N;T
DK;NO;SI;Y
da;en;ja;no
0;1;2;no;yes
0;1;N
0;1;남;여
F;N;T
"""


@pytest.mark.parametrize("line", [*IN_ORDER.split("\n")[1:-1], *ALPHABETICAL.split("\n")[1:-1]])
def test_labels_are_in_their_own_order_if_they_have_one(line):
    names = line.split(";")
    cells = list(np.random.default_rng(0).permutation(names))
    labels = column_of(cells).labels
    assert list(labels.names) == names
    assert [labels.names[code] for code in labels.codes] == cells * 9


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        (["Yes", "Y", "true", "1", "1.0"], ["No", "N", "FALSE", "0"]),
        (["예", "네", "Y"], ["아니오", "아니요", "N"]),
        (["T", "TRUE"], ["F", "FALSE"]),
        (["ja", "J"], ["nein", "N"]),
        (["O", "있음"], ["X", "없음"]),
        ([*["1"] * 150, "yes"], ["0"]),
    ],
)
def test_every_yes_is_one_class_and_every_no_another(yes, no):
    column = column_of([*yes, *no, ""])
    assert column.kind == "category"
    assert column.labels.codes.tolist() == [*[1] * len(yes), *[0] * len(no), -1] * 9
    assert "merged labels" in str(column.labels.notes[0])


def test_merged_answers_are_named_by_one_pair_and_found_by_any_spelling():
    cells = ["1", "1", "1", "Yes", "Yes", "No", "No", "No", "0", "maybe"] * 4
    table = read_table(csv_of({"x": np.arange(40) % 7, "a": cells}))
    data = prepare(table, Choices(target="a", positive="false"))
    assert (data.classes, data.classes[data.positive]) == (("maybe", "No", "Yes"), "No")


def patients(labels, rows=200):
    rng = np.random.default_rng(0)
    x = rng.normal(size=rows).round(3)
    score = 2 * x + rng.logistic(size=rows)
    y = np.searchsorted(np.quantile(score, np.arange(1, len(labels)) / len(labels)), score)
    return pd.DataFrame({"x": x, "y": np.array(labels)[y]})


@pytest.mark.parametrize("labels", [("control", "case"), ("low", "medium", "high")])
def test_the_event_is_positive_and_the_test_rows_are_still_scikit_learns(labels):
    frame = patients(labels)
    table = read_table(frame.to_csv(index=False).encode())
    data = prepare(table, Choices(target="y", test_fraction=0.25))
    assert (data.classes, data.reference, data.positive) == (labels, 0, len(labels) - 1)
    assert [data.classes[k] for k in data.y] == frame.y.tolist()
    _, held = train_test_split(range(200), test_size=50, stratify=frame.y, random_state=0)
    assert data.test.tolist() == sorted(held)


@pytest.mark.slow
@pytest.mark.parametrize("labels", [("control", "case"), ("low", "medium", "high")])
def test_a_trained_model_keeps_its_sorted_classes_and_its_own_spellings(labels):
    frame = patients(labels)
    frame["ill"] = np.where(frame.y == labels[0], ["N", "No"] * 100, ["Y", "No", "Yes", "N"] * 50)
    X = pd.get_dummies(frame[["x", "ill"]], drop_first=True)
    model = xgboost.XGBClassifier(n_estimators=5, n_jobs=1)
    model.fit(X, np.searchsorted(sorted(labels), frame.y))
    scored = logitlab.explore(frame, target="y", trained=model).predict(frame)
    last = f"P({max(labels)})"
    np.testing.assert_allclose(scored[last], model.predict_proba(X)[:, -1], atol=1e-6)


SPELLINGS = [("FALSE", "TRUE"), (0, 1), ("N", "Y"), ("아니오", "예")]


@pytest.mark.slow
@pytest.mark.parametrize("trained", SPELLINGS)
def test_a_model_scores_any_spelling_of_its_yes_and_no(trained):
    frame = patients(("no", "yes"))
    member = (frame.x + np.arange(200) % 3 > 1).to_numpy(int)

    def spelt(pair):
        return frame.assign(member=np.array(pair)[member])

    lab = logitlab.explore(spelt(trained), target="y")
    expected = lab.predict(spelt(trained))["P(yes)"]
    for pair in SPELLINGS:
        np.testing.assert_array_equal(lab.predict(spelt(pair))["P(yes)"], expected)
    only_yes = lab.predict(spelt(("No", "Yes"))[member == 1])
    np.testing.assert_array_equal(only_yes["P(yes)"], expected[member == 1])


def test_yes_is_not_taken_for_1_where_the_model_learnt_1_and_2():
    frame = patients(("no", "yes")).assign(member=[1, 2] * 100)
    lab = logitlab.explore(frame, target="y")
    with pytest.warns(UserWarning, match="member"):
        lab.predict(frame.assign(member=["Yes", "No"] * 100))


def test_a_columns_profile_keeps_the_labels_own_order():
    cells = ["high", "high", "high", "low", "medium", "medium"]
    found = profile(read_table(csv_of({"n": range(54), "a": cells * 9})), "a", "category")
    assert found.bars == (9, 18, 27)
    assert [name for name, _ in found.commonest] == ["low", "medium", "high"]
