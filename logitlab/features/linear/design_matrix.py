"""A linear model's options, its design matrix, and the scaling back to the file's units."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints, as_weights
from core.linear.diagnostics import inflation_factors
from core.linear.inference import redundant_columns
from core.linear.kernels import column_moments
from core.linear.losses import balanced_weights
from core.rows import Rows
from core.weighted_statistics import counts_at, times, weighted_moments
from logitlab.features.linear.settings import DEGREE, LAM, MIX, STANDARDISE
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import additions_of
from logitlab.limits import jobs
from logitlab.limits.cache import cached
from logitlab.preparing.added_terms import NO_ADDITIONS, Additions, check_positive
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.fit_schema import linear_schema
from logitlab.preparing.schema import Schema
from logitlab.preparing.splitting import stratified_sample
from logitlab.preparing.terms import Term
from logitlab.text.lists import listed
from logitlab.text.message import say


@dataclass(frozen=True, kw_only=True)
class LinearOptions:
    lam: float = 0.0
    mix: float = 0.0
    degree: int = 1
    additions: Additions = NO_ADDITIONS
    standardise: bool = True
    balance: bool = False
    one_term_each: bool = False  # for pictures with one coefficient for each axis
    levels: tuple[str, ...] = ()  # then, as COLUMN=LEVEL, the level that stands for a category

    @classmethod
    def of(cls, settings: Settings) -> "LinearOptions":
        lam = settings[LAM]
        mix = settings[MIX] if lam else 0.0
        return cls(
            lam=lam,
            mix=mix,
            degree=settings[DEGREE],
            additions=additions_of(settings),
            standardise=settings[STANDARDISE],
            balance=settings[S.BALANCE],
        )


@dataclass(frozen=True)
class Scaling:
    """How each term was standardised: the solver saw (x − shift) / scale."""

    shift: Floats
    scale: Floats
    deviation: Floats  # each term's standard deviation and range, in the file's units
    span: Floats

    def to_file_units(self, theta: Floats) -> Floats:
        coef = theta[..., 1:] / self.scale
        return np.concatenate([(theta[..., 0] - coef @ self.shift)[..., None], coef], axis=-1)

    def to_solver_units(self, theta: Floats) -> Floats:
        coef = theta[:, 1:]
        return np.column_stack([theta[:, 0] + coef @ self.shift, coef * self.scale])

    def subset(self, terms: Bools | Ints) -> "Scaling":
        return Scaling(*(part[terms] for part in vars(self).values()))


@dataclass(frozen=True, kw_only=True)
class Design:
    """The training rows as a matrix of terms, scaled for the solver."""

    schema: Schema
    scaling: Scaling
    X: Floats
    rows: Rows  # their weights add up to m
    balancing: Floats | None  # a further weight of each row's cases, if the classes are balanced

    @property
    def y(self) -> Ints:
        return self.rows.y

    @property
    def cases(self) -> int:
        """The m of the formulas."""
        return self.rows.cases

    @property
    def row_weights(self) -> Floats | None:
        """The rows' weights times any balancing. They add up to m."""
        return times(self.balancing, self.rows.weights)

    @property
    def weights(self) -> Floats | None:
        """`row_weights` scaled to a mean of 1, as the solvers take them."""
        return as_weights(self.row_weights, len(self.y))

    def inflation_factors(self) -> dict[int, tuple[float, int]]:
        """Each feature's generalised variance inflation factor, and its number of terms.

        Products are left out, since they resemble their factors by construction. So are the terms
        for being blank, which are not part of their columns' values.
        """
        is_main = np.array([len(t.features) == 1 and not t.is_blank for t in self.schema.terms])
        if not is_main.any():
            return {}
        X = self.X if is_main.all() else self.X.compress(is_main, axis=1)
        sources = self.schema.sources[is_main]
        factors = inflation_factors(X, sources, self.rows.weights)
        return {j: (value, int((sources == j).sum())) for j, value in factors.items()}

    def sample(self, most: int) -> "Design":
        """A stratified sample of about `most` cases, each as a row of its own."""
        drawn = stratified_sample(self.y, most, self.rows.counts)
        rows = replace(self.rows.where(drawn), counts=None)
        return replace(self, X=self.X[drawn], rows=rows, balancing=counts_at(self.balancing, drawn))


def with_unit_mean_weights(rows: Rows) -> Rows:
    if rows.case_weights is None:
        return rows
    return replace(rows, case_weights=rows.case_weights * (rows.cases / rows.total_weight))


def design_for(data: Dataset, options: LinearOptions) -> Design:
    """The cached design. All λ above 0 share one; that for λ = 0 has no redundant terms."""
    if options.lam:
        return _cached_design(data, replace(options, lam=1.0, mix=0.0))
    return _independent_design(data, options) or design_for(data, replace(options, lam=1.0))


def uncached_design(data: Dataset, options: LinearOptions) -> Design:
    """The design of a fold, which is used once and would push the whole model from the cache."""
    full = _full_design(data, options)
    return full if options.lam else _without_redundant_terms(full) or full


@cached
def _cached_design(data: Dataset, options: LinearOptions) -> Design:
    return _full_design(data, options)


def _full_design(data: Dataset, options: LinearOptions) -> Design:
    for name in options.additions.among(data.features).logs:
        check_positive(name, data.values[:, data.feature_names.index(name)], data.row_numbers)
    schema = linear_schema(
        data, degree=options.degree, centred=options.standardise, additions=options.additions
    )
    if options.one_term_each:
        schema = _one_term_each(schema, options.levels)
    jobs.claim_memory(schema.matrix_bytes(len(data.train)))
    X = schema.transform(data.values, data.train)
    rows = with_unit_mean_weights(data.rows(data.train))
    weights = rows.weights
    mean, deviation = column_moments(X) if weights is None else weighted_moments(X, weights)
    scaling = Scaling(np.zeros_like(mean), np.ones_like(mean), deviation, np.ptp(X, axis=0))
    if options.standardise:
        scaling = replace(scaling, shift=mean, scale=np.where(deviation > 0, deviation, 1.0))
        X -= scaling.shift
        X /= scaling.scale
    balancing = balanced_weights(rows.y, weights) if options.balance else None
    return Design(schema=schema, scaling=scaling, X=X, rows=rows, balancing=balancing)


def _one_term_each(schema: Schema, levels: tuple[str, ...]) -> Schema:
    def chosen(first: Term) -> Term:
        offered = [] if first.group is None else schema.indicators(first.feature)
        return next((term for term in offered if term.name in levels), first)

    _, firsts = np.unique(schema.sources, return_index=True)
    return replace(schema, terms=tuple(chosen(schema.terms[index]) for index in firsts))


@cached
def _independent_design(data: Dataset, options: LinearOptions) -> Design | None:
    return _without_redundant_terms(design_for(data, replace(options, lam=1.0)))


def _without_redundant_terms(full: Design) -> Design | None:
    """The design without the terms that others determine; None if there are none."""
    kept = ~redundant_columns(full.X)
    if kept.all():
        return None
    repeats = listed(np.array(full.schema.names)[~kept].tolist(), most=12)
    note = say(
        "Left out of the unpenalised fit, because they are perfectly collinear with other terms:"
        " {terms}.",
        terms=repeats,
    )
    X = np.ascontiguousarray(full.X[:, kept])
    return replace(
        full, schema=full.schema.keeping(kept, note), scaling=full.scaling.subset(kept), X=X
    )
