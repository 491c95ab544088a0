"""The tabs that score both models: their surfaces, cross-validation and curves."""

from collections.abc import Iterable, Iterator
from functools import partial

from analysis import settings as S
from analysis.boosting.training import TrainingRun, run_of
from analysis.common.evaluation import MOST_CURVES, curves, held_out, scores
from analysis.compare.scores import (
    KINDS,
    CrossValidation,
    Models,
    compared,
    cross_validation,
    mean_roc_area,
)
from analysis.study import Study
from data.dataset import Dataset
from data.errors import DataError
from data.parts import PART_ROWS
from figures.common.evaluation import curve_figures
from figures.compare.models import MODEL_TITLES, fold_figure
from text.lists import quoted
from text.message import Message, say, sentences
from text.numbers import percent
from text.table import Cell, TextTable
from views.blocks import THREE_ABREAST, Block, Charts, OnlyOffline, Words
from views.common.choosing import ModelsOf
from views.common.controls import axes, class_menu, threshold
from views.common.evaluation import area_interval
from views.common.judging import (
    JUDGING,
    chooses_on_folds,
    gains_and_value,
    judged_by,
    judging_controls,
    judging_view,
)
from views.common.surface import caption_of, disagreement, model_surface
from views.compare.rows import explain_dispute
from views.controls import Control, usual
from views.declaring import Tab


def _surfaces(study: Study) -> list[Block]:
    models = compared(study)
    figures = [model_surface(study, model, MODEL_TITLES[kind]) for kind, model in models.items()]
    disagree = disagreement(study, models["linear"], models["trees"])
    return [
        Words(sentences(_accuracies(study, models), disagree), "lead"),
        Charts(figures, partial(explain_dispute, study)),
        Words(_rows_learnt_from(run_of(study))),
        Words(say("Click a point to have both models explain it."), "hint"),
        _table(_plain_scores(study, models)),
        Words(caption_of(study.plane, *models.values()), "small"),
    ]


def _accuracies(study: Study, models: Models) -> Message:
    part = held_out(study.data)
    linear, trees = (
        percent(scores(study.data, models[kind], study.threshold)[part].accuracy.value)
        for kind in KINDS
    )
    return say(
        "The linear model is right on {linear} of the {rows}, and the trees on {trees}.",
        linear=linear,
        trees=trees,
        rows=PART_ROWS[part],
    )


def _rows_learnt_from(run: TrainingRun) -> Message:
    if not len(run.grown.watched):
        return say("Both learn from the same rows.")
    return say(
        "The linear model learns from all {training:,} training rows; the trees grow on"
        " {growing:,} of them, because early stopping watches the rest.",
        training=run.data.training_cases,
        growing=run.grown.cases,
    )


def _scores(study: Study) -> list[Block]:
    found, models = cross_validation(study), compared(study)
    notes = [say("Both models are refitted on the same stratified folds of the training rows.")]
    if run_of(study).fit.params.early_stopping_rounds:
        notes.append(say("Each time, the trees set some of their rows aside for early stopping."))
    figures = [
        fold_figure(found.accuracy, say("Accuracy"), say("Accuracy in each fold")),
        fold_figure(found.log_loss, say("Log loss"), say("Log loss in each fold")),
    ]
    return [
        Words(_fold_verdict(found), "lead"),
        Charts(figures),
        _table(
            [*_plain_scores(study, models), *_roc_areas(study.data, models), *_fold_scores(found)]
        ),
        Words(sentences(*notes), "small"),
    ]


def _fold_verdict(found: CrossValidation) -> Message:
    if found.leader is None:
        return say("Both have the same log loss on average.")
    values = {"wins": found.folds_led, "folds": found.folds}
    if found.leader == "trees":
        lead = say(
            "The trees have the lower log loss on average, and in {wins} of {folds} folds.",
            **values,
        )
    else:
        lead = say(
            "The linear model has the lower log loss on average, and in {wins} of {folds} folds.",
            **values,
        )
    if found.is_clear:
        return lead
    return sentences(lead, say("The gap is small beside the spread between folds."))


def _table(lines: Iterable[list[Cell]]) -> TextTable:
    return TextTable([say("Score"), *(MODEL_TITLES[kind] for kind in KINDS)], list(lines))


def _plain_scores(study: Study, models: Models) -> Iterator[list[Cell]]:
    found = [scores(study.data, models[kind], study.threshold) for kind in KINDS]
    accuracies = {"training": say("Training accuracy"), "test": say("Test accuracy")}
    losses = {"training": say("Training log loss"), "test": say("Test log loss")}
    for part in study.data.parts:
        yield [accuracies[part], *(percent(each[part].accuracy.value) for each in found)]
    for part in study.data.parts:
        yield [losses[part], *(f"{each[part].log_loss:.4f}" for each in found)]


def _roc_areas(data: Dataset, models: Models) -> Iterator[list[Cell]]:
    title = say("Test ROC area") if held_out(data) == "test" else say("Training ROC area")
    if len(data.classes) > MOST_CURVES:
        title = say(
            "{score}, mean over the {most} commonest classes", score=title, most=MOST_CURVES
        )
    elif len(data.classes) > 2:
        title = say("{score}, mean over the classes", score=title)
    areas = (mean_roc_area(data, models[kind]) for kind in KINDS)
    yield [title, *(None if area is None else f"{area:.4f}" for area in areas)]
    if len(data.classes) == 2:
        lines = [line for kind in KINDS for line in curves(data, models[kind], held_out(data))]
        if lines:
            yield [say("Its 95% interval"), *map(area_interval, lines)]


def _fold_scores(found: CrossValidation) -> Iterator[list[Cell]]:
    yield [
        say("Cross-validated accuracy ± SD"),
        *(f"{percent(each.mean)} ± {100 * each.sd:.1f}" for each in found.accuracy.values()),
    ]
    yield [
        say("Cross-validated log loss ± SD"),
        *(f"{each.mean:.4f} ± {each.sd:.4f}" for each in found.log_loss.values()),
    ]


def _roc_and_calibration(study: Study) -> list[Block]:
    data, part, label = study.data, held_out(study.data), study.shown_class
    found = {
        MODEL_TITLES[kind]: curves(data, model, part, label)
        for kind, model in compared(study).items()
    }
    name = quoted(data.titles[label])
    if not all(found.values()):
        raise DataError(
            say(
                "The {rows} hold no {label}, so it has no curves.", rows=PART_ROWS[part], label=name
            )
        )
    lead = say(
        "For {label}: the higher ROC curve ranks the rows better, and the calibration curve nearer"
        " the diagonal has the more honest probabilities.",
        label=name,
    )
    return [
        Words(lead, "lead"),
        Charts(curve_figures(found, data, part), narrowest=THREE_ABREAST),
        Words(say("A model can win one and lose the other.")),
    ]


SURFACES_TAB = Tab[Study](
    label=say("Surfaces"),
    view=_surfaces,
    controls=lambda study: [*axes(study), *threshold(study)],
    place_in_report=1,
)


def scores_tab(models: ModelsOf) -> Tab[Study]:
    def controls(study: Study) -> Iterator[Control]:
        yield from judging_controls(study, models)
        if judged_by(study) == "scores" or chooses_on_folds(study):
            yield usual(study.settings, S.FOLDS)

    return Tab(
        label=say("Scores"),
        view=lambda study: judging_view(study, models(study), lambda study, _: _scores(study)),
        controls=controls,
        settings=JUDGING,
    )


def curves_tab(models: ModelsOf) -> Tab[Study]:
    def view(study: Study) -> list[Block]:
        blocks = _roc_and_calibration(study)
        if study.settings[S.TAB] == "scores":  # a report then has that tab, with these in it
            return blocks
        return [*blocks, OnlyOffline(lambda: gains_and_value(study, models(study)))]

    return Tab(
        label=say("ROC and calibration"),
        view=view,
        controls=class_menu,
        settings=(S.SHOWN_CLASS,),
        ignores=(S.THRESHOLD,),
        place_in_report=2,
    )
