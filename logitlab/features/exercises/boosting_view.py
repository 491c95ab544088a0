"""The exercise of the lesson on XGBoost."""

from logitlab.features.boosting.tree.node_view import output_formula, similarity_formula
from logitlab.features.exercises.exercise_view import Problem, Question, shown
from logitlab.features.exercises.linear_view import _rows_table, _sigmoid_arithmetic
from logitlab.features.exercises.marking import exactly
from logitlab.features.exercises.problems import (
    BoostingProblem,
    Node,
    SeededChoices,
    boosting_problem,
)
from logitlab.kit.blocks import Block, Words
from logitlab.text.formula import Formula, bracketed, formula
from logitlab.text.message import say
from logitlab.text.table import Cell, TextTable


def boosting_exercise(seed: str) -> Problem:
    it = boosting_problem(SeededChoices("boosting", seed))
    params, best, row = it.params, it.best, it.row + 1
    task = say(
        "Every row starts at p = {p}. Grow one XGBoost tree with a single split “x < t”, where t"
        " lies midway between two neighbouring values. Use λ = {lam} and η = {rate}, with γ = 0"
        " and no minimum cover.",
        p=shown(it.p),
        lam=shown(params.reg_lambda),
        rate=shown(params.learning_rate),
    )
    similarities = {"yes": best.yes, "no": best.no, "root": it.root}
    questions = [
        Question(
            say("Similarity of the root"),
            similarity_formula(params),
            _over_cover("({sum})²", it.root, it),
            it.root.similarity,
        ),
        Question(
            say("Best threshold t"),
            say("the one with most gain"),
            formula("x < {t}", t=best.threshold),
            exactly(best.threshold),
        ),
        Question(
            say("Its gain"),
            say("yes + no − the root's similarity"),
            formula(
                "{yes} + {no} − {root}",
                **{name: shown(node.similarity) for name, node in similarities.items()},
            ),
            best.gain,
        ),
        *(
            Question(
                say("Output where {rule}", rule=rule),
                output_formula(params),
                _over_cover("{sum}", leaf, it),
                leaf.output,
            )
            for rule, leaf in (("x < t", best.yes), ("x ≥ t", best.no))
        ),
        Question(
            say("New log-odds of row {row}", row=row),
            formula("z = log(p / (1 − p)) + {added}", added=say("η × output")),
            formula(
                "log({p} / {q}) + {rate} × {output}",
                p=shown(it.p),
                q=shown(1 - it.p),
                rate=shown(params.learning_rate),
                output=bracketed(shown(it.leaf.output)),
            ),
            it.log_odds,
        ),
        Question(
            say("New p of row {row}", row=row),
            formula("σ(z) = 1 / (1 + e^(−z))"),
            _sigmoid_arithmetic(it.log_odds.value),
            it.new_p,
            "share",
        ),
    ]
    return Problem(
        task=[Words(task, "lead"), _rows_table(it.x, it.y)],
        questions=questions,
        working=_candidate_splits(it),
    )


def _over_cover(top: str, node: Node, it: BoostingProblem) -> Formula:
    return formula(
        top + " / ({cover} + {lam})",
        sum=shown(node.residual_sum),
        cover=shown(node.cover),
        lam=shown(it.params.reg_lambda),
    )


def _candidate_splits(it: BoostingProblem) -> list[Block]:
    residuals = say(
        "The residuals r = y − p are {residuals}, and each row's cover is p(1 − p) = {cover}.",
        residuals=", ".join(shown(y - it.p) for y in it.y),
        cover=shown(it.p * (1 - it.p)),
    )

    def similarity(node: Node) -> Formula:
        worked = _over_cover("({sum})²", node, it)
        return formula("{worked} = {value}", worked=worked, value=shown(node.similarity))

    header = [say("Candidate"), say("Similarity of yes"), say("Similarity of no"), say("Gain")]
    rows: list[list[Cell]] = [
        [f"x < {each.threshold}", similarity(each.yes), similarity(each.no), shown(each.gain)]
        for each in it.splits
    ]
    return [Words(residuals), TextTable(header, rows)]
