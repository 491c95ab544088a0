"""The six exercises in words: each one's task, questions and worked solution."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core import metrics
from logitlab.features.boosting.tree.node_view import output_formula, similarity_formula
from logitlab.features.evaluation.evaluation_tab import PER_CLASS
from logitlab.features.exercises import problems
from logitlab.features.exercises.marking import Answer, Unit, exactly
from logitlab.kit.blocks import Block, Words
from logitlab.text.formula import Formula, added, bracketed, chained, formula
from logitlab.text.message import Message, Phrase, say
from logitlab.text.numbers import exact, percent
from logitlab.text.table import Cell, TextTable

DECIMALS = 4
SIGMOID = formula("h = σ(z) = 1 / (1 + e^(−z))")
SUBSCRIPTS = "₀₁₂"


@dataclass(frozen=True)
class Question:
    """One value to find. Only the label may be drawn before the solution is asked for."""

    label: Message
    formula: Phrase
    arithmetic: Phrase
    result: Answer
    unit: Unit = "number"


@dataclass(frozen=True, kw_only=True)
class Problem:
    task: Sequence[Block]
    questions: Sequence[Question]
    preamble: Sequence[Block] = ()  # what the solution shows before its answers

    @property
    def solution(self) -> list[Block]:
        header = [say("Quantity"), say("Formula"), say("With the numbers"), say("Value")]
        rows: list[list[Cell]] = [
            [each.label, each.formula, each.arithmetic, rounded(each.result)]
            for each in self.questions
        ]
        return [*self.preamble, TextTable(header, rows)]

    @property
    def key(self) -> list[Block]:
        """The solution, and the answers that count as right, for marking on paper."""
        spans = (_accepted_range(each.result) for each in self.questions)
        accepted = say("Accepted answers, in order: {answers}.", answers="; ".join(spans))
        return [*self.solution, Words(accepted, "small")]


@dataclass(frozen=True)
class Exercise:
    title: Message
    problem: Callable[[str], Problem]  # from a seed


def _accepted_range(result: Answer) -> str:
    return " … ".join(dict.fromkeys(map(rounded, (result.low, result.high))))


def rounded(result: Answer | float) -> str:
    return exact(round(result.value if isinstance(result, Answer) else result, DECIMALS))


def _sigmoid_arithmetic(z: float) -> Formula:
    return formula(
        "1 / (1 + e^{minus_z}) = 1 / (1 + {power})",
        minus_z=rounded(-z),
        power=rounded(math.exp(-z)),
    )


def _times(weight: float, x: float) -> Formula:
    return chained("×", [bracketed(rounded(weight)), bracketed(rounded(x))])


def _theta(values: Sequence[float]) -> str:
    return f"θ = ({', '.join(map(rounded, values))})"


def sigmoid_exercise(seed: str) -> Problem:
    drawn = problems.SigmoidProblem(seed)
    task = say(
        "A logistic regression has {theta}, with the intercept first. A row has x₁ = {x1} and"
        " x₂ = {x2}. What does the model predict for it, at a threshold of 0.5?",
        theta=_theta(drawn.theta),
        x1=drawn.x[0],
        x2=drawn.x[1],
    )
    terms = chained("+", [rounded(drawn.theta[0]), *map(_times, drawn.theta[1:], drawn.x)])
    h = rounded(drawn.h)
    side = formula("{h} ≥ 0.5" if drawn.predicted.value else "{h} < 0.5", h=h)
    questions = [
        Question(say("Log-odds z"), formula("z = θᵀx = θ₀ + θ₁x₁ + θ₂x₂"), terms, drawn.z),
        Question(
            say("Probability h of class 1"),
            SIGMOID,
            _sigmoid_arithmetic(drawn.z.value),
            drawn.h,
            "share",
        ),
        Question(
            say("Probability of class 0"),
            formula("1 − h"),
            formula("1 − {h}", h=h),
            drawn.one_minus_h,
            "share",
        ),
        Question(say("Predicted class, 0 or 1"), say("1 if h ≥ 0.5"), side, drawn.predicted),
    ]
    return Problem(task=[Words(task, "lead")], questions=questions)


def odds_exercise(seed: str) -> Problem:
    drawn = problems.OddsProblem(seed)
    task = say(
        "A model gives a row the probability p = {p}. The feature x has the coefficient"
        " θ = {coefficient}. What happens if x rises by {rise}, and all else stays the same?",
        p=percent(drawn.p),
        coefficient=rounded(drawn.coefficient),
        rise=drawn.rise,
    )
    odds, p = say("odds"), rounded(drawn.p)
    questions = [
        Question(
            say("Odds before"),
            formula("p / (1 − p)"),
            formula("{p} / (1 − {p})", p=p),
            drawn.before,
        ),
        Question(
            say("Odds ratio"),
            formula("exp(θ × Δx)"),
            formula("exp({theta} × {rise})", theta=rounded(drawn.coefficient), rise=drawn.rise),
            drawn.ratio,
        ),
        Question(
            say("Odds after"),
            say("odds before × odds ratio"),
            chained("×", [rounded(drawn.before), rounded(drawn.ratio)]),
            drawn.after,
        ),
        Question(
            say("Probability after"),
            formula("{odds} / (1 + {odds})", odds=odds),
            formula("{odds} / (1 + {odds})", odds=rounded(drawn.after)),
            drawn.p_after,
            "share",
        ),
        Question(
            say("Change, in percentage points"),
            say("100 × (after − before)"),
            formula("100 × ({after} − {p})", after=f"{drawn.p_after.value:.6f}", p=p),
            drawn.points,
            "points",
        ),
    ]
    return Problem(task=[Words(task, "lead")], questions=questions)


def descent_exercise(seed: str) -> Problem:
    drawn = problems.DescentProblem(seed)
    task = say(
        "The model h = σ(θ₀ + θ₁x) starts at {theta}. Take one step of gradient descent with the"
        " learning rate α = {rate}. The cost is the mean cross-entropy of these three rows, with"
        " no penalty.",
        theta=_theta(drawn.theta),
        rate=rounded(drawn.rate),
    )
    questions = [
        Question(
            say("h of row {row}", row=row + 1),
            formula("σ(θ₀ + θ₁x)"),
            formula(
                "σ({intercept} + {term}) = σ({z})",
                intercept=rounded(drawn.theta[0]),
                term=_times(drawn.theta[1], x),
                z=rounded(drawn.z[row]),
            ),
            drawn.h[row],
            "share",
        )
        for row, x in enumerate(drawn.x)
    ]
    errors = [h.value - y for h, y in zip(drawn.h, drawn.y, strict=True)]
    sums = [added(map(rounded, errors)), chained("+", map(_times, errors, drawn.x))]
    rules = [formula("1 / m Σ (h − y)"), formula("1 / m Σ (h − y)·x")]
    questions += [
        Question(
            say("Gradient for {parameter}", parameter="θ" + SUBSCRIPTS[j]),
            rules[j],
            formula("({sum}) / 3", sum=sums[j]),
            drawn.gradient[j],
        )
        for j in (0, 1)
    ]
    questions += [
        Question(
            say("New {parameter}", parameter="θ" + SUBSCRIPTS[j]),
            say("θ − α × gradient"),
            chained("−", [rounded(drawn.theta[j]), _times(drawn.rate, drawn.gradient[j].value)]),
            drawn.new_theta[j],
        )
        for j in (0, 1)
    ]
    return Problem(task=[Words(task, "lead"), _rows_table(drawn.x, drawn.y)], questions=questions)


def _rows_table(x: list[int], y: list[int]) -> TextTable:
    numbers = [str(row + 1) for row in range(len(x))]
    return TextTable([say("Row"), *numbers], [["x", *x], ["y", *y]])


def softmax_exercise(seed: str) -> Problem:
    drawn = problems.SoftmaxProblem(seed)
    task = say(
        "A softmax model gives a row the logits z = ({logits}) for classes 1, 2 and 3. The row"
        " belongs to class {label}. Find its probabilities and its cross-entropy, with natural"
        " logarithms.",
        logits=", ".join(map(rounded, drawn.logits)),
        label=drawn.label + 1,
    )
    summed = Question(
        say("Sum of exp z"), formula("Σⱼ exp(zⱼ)"), added(map(rounded, drawn.powers)), drawn.total
    )
    shares = [
        Question(
            say("Probability of class {number}", number=k + 1),
            formula("exp(z{k}) / (Σⱼ exp(zⱼ))", k=formula("₁₂₃"[k])),
            formula("{power} / {total}", power=rounded(power), total=rounded(drawn.total)),
            drawn.p[k],
            "share",
        )
        for k, power in enumerate(drawn.powers)
    ]
    loss = Question(
        say("Cross-entropy"),
        formula("−Σ y·log p"),
        formula("−log {p}", p=rounded(drawn.p[drawn.label])),
        drawn.loss,
    )
    return Problem(task=[Words(task, "lead")], questions=[summed, *shares, loss])


def scores_exercise(seed: str) -> Problem:
    drawn = problems.ScoresProblem(seed)
    cells = drawn.cells
    task = say(
        "A model has classified {rows} rows, with this confusion matrix. Class 1 is the positive"
        " one. Score the model.",
        rows=drawn.rows,
    )
    actual_0, actual_1 = (say("Actual {label}", label=label) for label in "01")
    matrix = TextTable(
        ["", *(say("Predicted {label}", label=label) for label in "01")],
        [[actual_0, cells["tn"], cells["fp"]], [actual_1, cells["fn"], cells["tp"]]],
    )
    questions = [
        Question(
            say("Accuracy"),
            formula("(TP + TN) / (TP + TN + FP + FN)"),
            formula("({tp} + {tn}) / {rows}", rows=drawn.rows, **cells),
            drawn.accuracy,
            "share",
        ),
        *(
            Question(*PER_CLASS[score], formula(template, **cells), result, "share")
            for score, template, result in [
                (metrics.precision, "{tp} / ({tp} + {fp})", drawn.precision),
                (metrics.recall, "{tp} / ({tp} + {fn})", drawn.recall),
                (metrics.f1, "2·{tp} / (2·{tp} + {fp} + {fn})", drawn.f1),
            ]
        ),
    ]
    named = say("From the matrix, TP = {tp}, FP = {fp}, FN = {fn} and TN = {tn}.", **cells)
    return Problem(task=[Words(task, "lead"), matrix], questions=questions, preamble=[Words(named)])


def boosting_exercise(seed: str) -> Problem:
    drawn = problems.BoostingProblem(seed)
    params, best, row = drawn.params, drawn.best, drawn.row + 1
    task = say(
        "Every row starts at p = {p}. Grow one XGBoost tree with a single split “x < t”, where t"
        " lies midway between two neighbouring values. Use λ = {lam} and η = {rate}, with γ = 0"
        " and no minimum cover.",
        p=rounded(drawn.p),
        lam=rounded(params.reg_lambda),
        rate=rounded(params.learning_rate),
    )
    yes, no, root = (rounded(node.similarity) for node in (best.yes, best.no, drawn.root))
    questions = [
        Question(
            say("Similarity of the root"),
            similarity_formula(params),
            _over_cover("({sum})²", drawn.root, drawn),
            drawn.root.similarity,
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
            formula("{yes} + {no} − {root}", yes=yes, no=no, root=root),
            best.gain,
        ),
        *(
            Question(
                say("Output where {rule}", rule=rule),
                output_formula(params),
                _over_cover("{sum}", leaf, drawn),
                leaf.output,
            )
            for rule, leaf in (("x < t", best.yes), ("x ≥ t", best.no))
        ),
        Question(
            say("New log-odds of row {row}", row=row),
            formula("z = log(p / (1 − p)) + {added}", added=say("η × output")),
            formula(
                "log({p} / {q}) + {rate} × {output}",
                p=rounded(drawn.p),
                q=rounded(1 - drawn.p),
                rate=rounded(params.learning_rate),
                output=bracketed(rounded(drawn.leaf.output)),
            ),
            drawn.new_log_odds,
        ),
        Question(
            say("New p of row {row}", row=row),
            formula("σ(z) = 1 / (1 + e^(−z))"),
            _sigmoid_arithmetic(drawn.new_log_odds.value),
            drawn.new_p,
            "share",
        ),
    ]
    return Problem(
        task=[Words(task, "lead"), _rows_table(drawn.x, drawn.y)],
        questions=questions,
        preamble=_candidate_splits(drawn),
    )


def _over_cover(top: str, node: problems.Node, drawn: problems.BoostingProblem) -> Formula:
    return formula(
        top + " / ({cover} + {lam})",
        sum=rounded(node.residual_sum),
        cover=rounded(node.cover),
        lam=rounded(drawn.params.reg_lambda),
    )


def _candidate_splits(drawn: problems.BoostingProblem) -> list[Block]:
    residuals = say(
        "The residuals r = y − p are {residuals}, and each row's cover is p(1 − p) = {cover}.",
        residuals=", ".join(rounded(y - drawn.p) for y in drawn.y),
        cover=rounded(drawn.p * (1 - drawn.p)),
    )

    def similarity(node: problems.Node) -> Formula:
        worked = _over_cover("({sum})²", node, drawn)
        return formula("{worked} = {value}", worked=worked, value=rounded(node.similarity))

    header = [say("Candidate"), say("Similarity of “yes”"), say("Similarity of “no”"), say("Gain")]
    rows: list[list[Cell]] = [
        [f"x < {each.threshold}", similarity(each.yes), similarity(each.no), rounded(each.gain)]
        for each in drawn.splits
    ]
    return [Words(residuals), TextTable(header, rows)]
