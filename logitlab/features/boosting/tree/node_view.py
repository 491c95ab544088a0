"""One node's tables: its residuals, its candidates, and its formulas with the numbers put in."""

from collections.abc import Iterable, Iterator, Mapping

from core.arrays import Floats
from core.boosting.params import BoostingParams
from logitlab.features.boosting.training import TrainingRun
from logitlab.features.boosting.tree.growth import GrownTree, Growth, Residuals
from logitlab.features.boosting.tree.rules_view import ANSWERS, rounded, rounded_against, rule_words
from logitlab.features.boosting.tree.split_report import Candidate, Outcome, SplitReport
from logitlab.kit.blocks import Words
from logitlab.text import counts
from logitlab.text.formula import Formula, added, bracketed, formula
from logitlab.text.message import NOTHING, Message, Phrase, say
from logitlab.text.numbers import tidied
from logitlab.text.table import Cell, TextTable

MOST_WRITTEN_OUT = 8
OUTCOMES: dict[Outcome, Message] = {
    "wins": say("wins"),
    "ties": say("ties, but comes later"),
    "loses": say("loses"),
    "gains nothing": say("gains nothing"),
    "passed over": say("not taken"),
}
SAVED, RECOMPUTED = say("the file"), say("recomputed")
COVER, LAMBDA = say("cover"), formula("λ")
Cells = list[Cell]


def rows_table(rows: Residuals, more: Mapping[Message, Floats]) -> TextTable:
    columns: dict[Phrase, Floats] = {"y": rows.target, "p": rows.p}
    columns.update(more.items())
    figures = (map(tidied, column) for column in columns.values())
    lines = zip(
        rows.row_numbers.tolist(), map(rows.feature.describe, rows.values), *figures, strict=True
    )
    return TextTable([say("Row"), rows.feature.name, *columns], list(lines))


def weight_column(rows: Residuals) -> dict[Message, Floats]:
    return {} if rows.weight is None else {say("Weight w"): rows.weight}


def residuals_table(rows: Residuals) -> TextTable:
    return rows_table(
        rows, weight_column(rows) | {say("Residual"): rows.residual, say("Cover"): rows.cover}
    )


def sample_note(rows: Residuals) -> Words:
    note = say(
        "A stratified sample of {shown:,} of {rows:,} rows is shown; the sums use them all.",
        shown=rows.sampled_cases,
        rows=rows.node_cases,
    )
    return Words(note if rows.sampled_cases < rows.node_cases else NOTHING, "small")


def candidates_table(report: SplitReport) -> TextTable:
    header = [
        say("Candidate"),
        say("Similarity of “yes”"),
        say("Similarity of “no”"),
        say("Gain, recomputed") if report.replayed else say("Gain"),
        say("Result"),
    ]
    lines: list[Cells] = [
        [
            rule_words(each.rule),
            tidied(each.yes_similarity),
            tidied(each.no_similarity),
            tidied(each.gain),
            _outcome(each, report),
        ]
        for each in report.listed
    ]
    if any(each.blanks_go_to for each in report.listed):
        header.insert(1, say("Missing values go to"))
        for cells, each in zip(lines, report.listed, strict=True):
            cells.insert(1, ANSWERS[each.blanks_go_to] if each.blanks_go_to else "")
    return TextTable(header, lines)


def _outcome(tried: Candidate, report: SplitReport) -> Message:
    if tried.outcome == "ruled out":
        return say("ruled out: cover {cover}", cover=rounded(tried.smaller_cover))
    if tried.outcome == "ties" and report.replayed:  # XGBoost's order of search is not ours
        return say("ties")
    return OUTCOMES[tried.outcome]


def cover_formula(run: TrainingRun) -> Formula:
    each = formula("2p(1 − p)" if run.model.several_classes else "p(1 − p)")
    each = formula("|y − p|") if run.fit.covers_by_residual else each
    return formula("Σ w·{each}" if run.weighted else "Σ {each}", each=each)


def similarity_formula(params: BoostingParams, lam: Formula = LAMBDA) -> Formula:
    square = formula("T²" if params.reg_alpha else "(Σr)²")
    return _over_cover(square, COVER, lam)


def output_formula(params: BoostingParams, lam: Formula = LAMBDA) -> Formula:
    return _over_cover(formula("T" if params.reg_alpha else "Σr"), COVER, lam)


def _over_cover(top: Phrase, cover: Phrase, lam: Formula) -> Formula:
    return formula("{top} / ({cover} + {lam})", top=top, cover=cover, lam=lam)


def _over_its_cover(top: Phrase, tree: GrownTree, node: int) -> Formula:
    lam = formula("{lam:g}", lam=tree.params.reg_lambda)
    return _over_cover(top, rounded(tree.nodes["cover"][node]), lam)


def root_arithmetic(growth: Growth, rows: Residuals) -> TextTable:
    return _arithmetic(growth.tree, _similarity_lines(growth, 0, rows))


def node_arithmetic(growth: Growth, node: int, rows: Residuals) -> TextTable:
    return _arithmetic(
        growth.tree,
        [
            *_similarity_lines(growth, node, rows),
            *_gain_lines(growth.tree, node),
            *_output_lines(growth, node),
        ],
    )


def _arithmetic(tree: GrownTree, lines: Iterable[Cells]) -> TextTable:
    """The lines as a table. A fifth cell, the value's source, is shown for a trained model only."""
    header = [say("Quantity"), say("Formula"), say("With the numbers"), say("Value")]
    if tree.replayed:
        header.append(say("Value from"))
    return TextTable(header, [line[: len(header)] for line in lines])


def _similarity_lines(growth: Growth, node: int, rows: Residuals) -> Iterator[Cells]:
    def written_out(values: Floats) -> Phrase:
        if len(values) > MOST_WRITTEN_OUT:
            return say("the sum over {rows}", rows=counts.rows(rows.node_cases))
        return added(map(rounded, values))

    tree = growth.tree
    total, shrunk = tidied(tree.nodes["residual_sum"][node]), tidied(tree.shrunk_sum(node))
    summed = formula("Σr = Σ w·(y − p)" if growth.run.weighted else "Σr = Σ (y − p)")
    yield [say("Sum of residuals"), summed, written_out(rows.residual), total, RECOMPUTED]
    cover = tidied(tree.nodes["cover"][node])
    yield [say("Cover"), cover_formula(growth.run), written_out(rows.cover), cover, SAVED]
    if alpha := tree.params.reg_alpha:
        moved = say("{total} moved {alpha:g} towards 0", total=rounded(total), alpha=alpha)
        yield [say("Shrunk sum"), say("T = Σr moved α towards 0"), moved, shrunk, RECOMPUTED]
    yield [
        say("Similarity"),
        similarity_formula(tree.params),
        _over_its_cover(formula("({total})²", total=rounded(shrunk)), tree, node),
        tidied(tree.similarity(node)),
        RECOMPUTED,
    ]


def _gain_lines(tree: GrownTree, node: int) -> Iterator[Cells]:
    if not (children := tree.answers(node)):
        return
    yes, no, own = (rounded(tree.similarity(each)) for each in (*children, node))
    gain, gamma = tidied(tree.nodes["gain"][node]), tree.params.gamma
    worked = formula("{yes} + {no} − {own}", yes=yes, no=no, own=own)
    yield [say("Gain"), say("yes + no − this similarity"), worked, gain, SAVED]
    if not tree.replayed:  # γ is not saved
        worked = formula("{gain} − {gamma:g}", gain=rounded_against(gain, gamma), gamma=gamma)
        yield [say("Pruning test"), say("gain − γ"), worked, tidied(tree.gain_over_gamma(node))]


def _output_lines(growth: Growth, node: int) -> Iterator[Cells]:
    tree = growth.tree
    output = tidied(tree.nodes["output"][node])
    worked: Phrase = _over_its_cover(rounded(tree.shrunk_sum(node)), tree, node)
    if tree.lacks_cover(node):
        worked = say("0, as the cover is below the minimum")
    title = say("Output") if tree.is_leaf(node) else say("Output if it were a leaf")
    yield [title, output_formula(tree.params), worked, output, RECOMPUTED]
    if tree.is_leaf(node):
        several, rate = growth.run.model.several_classes, tree.params.learning_rate
        title = say("Added to the logit") if several else say("Added to the log-odds")
        worked = formula("{rate:g} × {output}", rate=rate, output=bracketed(rounded(output)))
        yield [title, say("η × output"), worked, tidied(tree.added(node)), SAVED]
