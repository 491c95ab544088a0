"""The worked examples on the home page. Each is an ordinary link."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    sentence: str
    page: str
    query: str


EXAMPLES = (
    Example(
        "boundary",
        "The boundary x₁ + x₂ = 3",
        "θ = (−3, 1, 1) draws the line x₁ + x₂ = 3. Move one θ and watch the line and the cost"
        " follow.",
        "logistic",
        "v=1&data=line&tab=hand&theta0=-3&theta1=1&theta2=1",
    ),
    Example(
        "diverging",
        "A learning rate that diverges",
        "At α = 4 on raw features the cost jumps about and never settles. Switch on Standardise and"
        " it converges.",
        "logistic",
        "v=1&data=line&tab=descent&rate=4&iterations=100&standardise=0",
    ),
    Example(
        "odds",
        "One odds ratio, two stories",
        "The same odds ratio adds 9.83 percentage points from 10%, but only 5.24 from 90%. Try both"
        " presets.",
        "logistic",
        "v=1&data=line&tab=odds&odds_source=typed&coefficient=0.8&odds_step=1&start=0.1",
    ),
    Example(
        "disagreement",
        "Where one-vs-rest and softmax disagree",
        "No one line cuts the middle iris from both others, so one-vs-rest misses more flowers."
        " Click the violet region.",
        "multiclass",
        "v=1&data=iris&lam=0.01&x=petal+length+(cm)&y=sepal+width+(cm)&axes_only=1",
    ),
    Example(
        "noise",
        "Lasso discards noise",
        "Twenty columns of pure noise join the real ones, and lasso holds all twenty at zero. Lower"
        " λ and they creep in.",
        "regularization",
        "v=1&data=election&noise_columns=20&l1_ratio=1&marker=0.03",
    ),
    Example(
        "dosage",
        "The dosage tree by hand",
        "Four rows, one round, every number: the root splits at 15 with a gain of 1.333. Step"
        " through it.",
        "boosting",
        "v=1&data=dosage&tab=walk&max_depth=2&reg_lambda=0&min_child_weight=0",
    ),
    Example(
        "spared",
        "γ spares a weak parent",
        "The root gains less than γ = 2 but stays, because its child gains 2.667. Raise γ to 3 and"
        " both go.",
        "boosting",
        "v=1&data=dosage&tab=tree&gamma=2&max_depth=2&reg_lambda=0&min_child_weight=0",
    ),
)
