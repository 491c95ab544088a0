"""The tab “Lasso and ridge”: both paths, under one marker."""

from functools import partial

from analysis import settings as S
from analysis.linear.marker import pure_paths, stops_of_both
from analysis.linear.path import Path, path_of
from analysis.study import Study
from figures.linear.path import path_figure
from text.formula import formula
from text.message import say, sentences, strung
from text.numbers import number
from views.blocks import Block, Charts, Words
from views.declaring import LESSONS, Tab, nothing
from views.linear.marker import ALONG_THE_PATH, class_title, marker_sentence, move_marker
from views.linear.regularization import path_controls, path_warnings


def lasso_and_ridge(study: Study) -> list[Block]:
    (lams, lam), (lasso, ridge) = stops_of_both(study), pure_paths(study)
    # Ridge's own grid lies between lasso's, so it is fitted again where the marker can stand.
    ridge = path_of(study.data, ridge.options, tuple(lams))
    figures, words, charges = [], list[Block](), list[Block]()
    for own in (lasso, ridge):
        index, title = own.nearest(lam), say("Lasso") if own.options.mix else say("Ridge")
        title = strung(". ", [title, class_title(study)])
        figures.append(
            path_figure(
                own, study.shown_class, index, study.settings[S.SCALE], title, study.noise_features
            )
        )
        said = marker_sentence(study, own, index)
        if not own.reaches(lam):
            said = sentences(
                said,
                say("Its path reaches no further; the marker is at λ = {lam}.", lam=number(lam, 3)),
            )
        charges.append(_charge(own, index))
        words += [Words(said), *(Words(each, "warning") for each in path_warnings(own))]
    moral = say(
        "Lasso lets terms in one at a time; ridge shrinks them all together and zeroes none,"
        " although a single coefficient may grow on the way."
    )
    return [
        Words(moral, "lead"),
        Charts(figures, partial(move_marker, study), narrowest=420),
        *words,
        *charges,
    ]


def _charge(path: Path, index: int) -> Words:
    """What a pure penalty adds to the cost, for the coefficients as it sees them."""
    lam, coefs = float(path.lams[index]), path.thetas[index, :, 1:]
    if path.options.mix:
        said, total = say("Lasso adds to the cost:"), float(abs(coefs).sum())
        template, charge = "λ·Σ|θ| = {lam} × {total} = {charge}", lam * total
    else:
        said, total = say("Ridge adds to the cost:"), float((coefs**2).sum())
        template, charge = "λ / 2 Σθ² = {lam} / 2 × {total} = {charge}", lam / 2 * total
    worked = formula(template, lam=number(lam), total=number(total), charge=number(charge))
    return Words(sentences(said, worked), "formula")


LASSO_AND_RIDGE_TAB = Tab[Study](
    label=say("Lasso and ridge"),
    view=lasso_and_ridge,
    controls=path_controls,
    settings=ALONG_THE_PATH,
    ignores=(S.L1_RATIO, S.THRESHOLD),
    warnings=nothing,
    group=LESSONS,
)
