"""The odds-change calculator, and the sentence that it writes."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.linear.model import linear_of
from analysis.linear.odds import odds_story, plain_terms
from analysis.settings.kinds import Changes, Settings
from analysis.study import Study
from figures.linear.lessons import odds_figures
from text.message import say
from text.numbers import round_step
from views.blocks import Block, Charts, Words
from views.controls import (
    Button,
    Control,
    Menu,
    Slider,
    bind,
    number_box,
    usual,
)


def odds_controls(study: Study) -> Iterator[Control]:
    model = linear_of(study)
    story = odds_story(study.data, model, study.settings)
    change = story.change
    yield usual(study.settings, S.ODDS_SOURCE)
    if story.term is None:
        yield number_box(S.COEFFICIENT, change.coefficient, 130)
    else:
        yield Menu(bind(S.TERM, story.term), plain_terms(study.data, model), width=220)
    if not story.is_level:
        yield number_box(S.ODDS_STEP, change.step, 130, step=round_step(abs(change.step)))
    start = change.probability_before
    low, high = min(0.01, start), max(0.99, start)
    yield Slider(bind(S.START, start), low=low, high=high, step=0.01, width=180)
    textbook: Changes = {S.ODDS_SOURCE: "typed", S.COEFFICIENT: 0.8, S.ODDS_STEP: 1.0}
    for start in (0.1, 0.9):
        label = say("0.8 from {start:.0%}", start=start)
        yield Button(label, {**textbook, S.START: start}, say("The textbook example."))


def odds(study: Study) -> list[Block]:
    story = odds_story(study.data, linear_of(study), study.settings)
    caution = (
        "This describes a pattern in the data. It does not show that changing the feature would"
        " change the outcome."
    )
    if story.term is None:
        no_term = study.settings[S.ODDS_SOURCE] == "fitted"
        caution = (
            "Every feature is also in a power, so none has a single odds ratio; a typed coefficient"
            " is used." * no_term
        )
    return [
        Charts(odds_figures(story.change)),
        Words(story.sentence, "lead"),
        Words(f"{story.footnote} {caution}".strip(), "small"),
        story.chain(),
    ]


def findings(study: Study) -> list[Block]:
    """The calculator's sentence, and those of the clearest other terms."""
    model = linear_of(study)
    if not (terms := plain_terms(study.data, model)):
        return []
    stories = [odds_story(study.data, model, study.settings)]
    others = [term for term in terms if term != stories[0].term][:2]
    stories += [odds_story(study.data, model, Settings({S.TERM.key: term})) for term in others]
    caution = say("These are patterns in the data, not proof of what causes what.")
    return [
        *(Words(story.sentence, "lead") for story in stories if story.term),
        Words(caution, "small"),
    ]
