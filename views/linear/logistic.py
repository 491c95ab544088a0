"""Using a logistic regression: its surface, its odds ratios, and one row's probability."""

from analysis import settings as S
from analysis.common.picked_row import picked_row
from analysis.common.surface import surface
from analysis.linear.model import equation, linear_of, penalty_sentence
from analysis.linear.odds import odds_story, plain_terms
from analysis.linear.row import linear_arithmetic, linear_waterfall
from analysis.settings.kinds import Settings
from analysis.study import Study
from core.linear.losses import logit
from figures.linear.lessons import odds_figures
from figures.linear.surface_3d import surface_3d
from text.lists import quoted
from text.message import say
from text.numbers import number, percent
from views.blocks import Block, Charts, Folded, Words
from views.common.evaluation import score_sentence
from views.common.rows import class_waterfall, explain_row, row_source, row_words
from views.common.surface import caption_of, model_surface
from views.linear.boundary import boundary_sentence


def model(study: Study) -> list[Block]:
    fitted, plane, threshold = linear_of(study), study.plane, study.threshold
    if study.settings[S.VIEW] == "3d" and len(study.axes) == 2:
        picture = surface_3d(plane, surface(plane, fitted), threshold)
    else:
        picture = model_surface(study, fitted)
    positive = quoted(study.data.titles[1])
    formula = [
        Words(f"z = θᵀx = {equation(fitted)}", "formula"),
        Words(f"h = σ(z) = 1 / (1 + exp(−z)), the probability of {positive}", "formula"),
        Words(
            f"Predict {positive} when h ≥ {threshold:g}, that is when z ≥"
            f" {number(float(logit(threshold)))}. The boundary is where the two are equal."
        ),
        Words(penalty_sentence(fitted, len(study.data.train))),
    ]
    return [
        Charts([picture], explain_row),
        Words(boundary_sentence(fitted, plane, threshold), "lead"),
        Words(score_sentence(study, fitted)),
        Words(caption_of(plane), "small"),
        Folded("The formula, with this data's numbers", formula),
    ]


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


def what_if(study: Study) -> list[Block]:
    data, fitted = study.data, linear_of(study)
    row = picked_row(data, study.settings)
    waterfall = linear_waterfall(data, fitted, row.values)
    p = float(fitted.probabilities(row.values[None])[0, 1])
    return [
        Charts([class_waterfall(data, 1, waterfall, f"From the intercept to {percent(p)}")]),
        Words(
            f"The steps add up to z = {number(waterfall.total)}, and σ(z) = {percent(p, 2)} is the"
            f" probability of {quoted(data.titles[1])}. At the threshold {study.threshold:g} the"
            f" prediction is {quoted(data.titles[int(p >= study.threshold)])}.",
            "lead",
        ),
        *row_words(study.data, row),
        *row_source(study, row),
        Folded(
            "The sum, term by term",
            [
                Words("x is 1 or 0 for a level, and a blank has been filled in.", "small"),
                linear_arithmetic(fitted, row.values),
            ],
        ),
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
