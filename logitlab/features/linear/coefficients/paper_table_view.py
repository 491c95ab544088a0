"""The table for a paper (counts, crude and adjusted odds ratios, tests), and the log-odds table."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Ints
from logitlab.features.linear.coefficients.contrasts import simple_effects
from logitlab.features.linear.coefficients.crude import crude_estimates, level_cases, measured_rows
from logitlab.features.linear.coefficients.estimates import (
    Coefficient,
    Coefficients,
    in_units,
    likelihood,
)
from logitlab.features.linear.coefficients.forest_figure import LARGEST_LOG_RATIO
from logitlab.features.linear.coefficients.methods_view import methods_paragraph, sampling_sentences
from logitlab.features.linear.coefficients.term_tests import TermTests, term_tests
from logitlab.features.linear.estimates_view import ESTIMATORS, step_text, term_with_unit
from logitlab.features.linear.model import LinearModel
from logitlab.kit.blocks import Folded, Words
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.terms import Term
from logitlab.text.lists import joined
from logitlab.text.message import Message, Phrase, as_figure, say, sentences, verbatim
from logitlab.text.numbers import fixed, numeral, p_value, ratio
from logitlab.text.table import Cell, PaperTable, TextTable

DECIMALS = range(2, 7)
REFERENCE = as_figure(say("1 (reference)"), value=1.0)
LEFT_OUT = as_figure(say("left out"))


@dataclass(frozen=True, kw_only=True)
class _Line:
    name: Phrase
    rows: Cell = ""
    events: Cell = ""
    crude: Cell = ""
    adjusted: Cell = ""
    p: str = ""
    indented: bool = False
    is_heading: bool = False


@dataclass(frozen=True, kw_only=True)
class _ClassLines:
    """The lines of one class against the reference class."""

    data: Dataset
    model: LinearModel
    label: int
    crude: dict[str, Cell]
    adjusted: dict[str, Cell]
    estimates: dict[str, Coefficient]  # the adjusted ones
    decimals: int
    tests: TermTests

    def lines(self) -> Iterator[_Line]:
        for place, feature in enumerate(self.data.features):
            yield from self._category(place) if feature.levels else self._number(place)
            yield from self._blank(place)
        products: dict[str, list[Term]] = {}
        for term in self.model.schema.terms:
            if len(term.features) > 1:
                products.setdefault(term.addition, []).append(term)
        for addition, terms in products.items():
            yield _Line(name=addition or say("Products"), p=self._p(addition))
            yield from map(self._term, terms)
        rows, events = self._totals(self.data.train)
        p = p_value(self.tests.whole.p) if self.tests.whole else ""
        yield _Line(name=say("Whole model"), rows=rows, events=events, p=p)

    def _number(self, place: int) -> Iterator[_Line]:
        name = self.data.features[place].name
        rows, events = self._totals(measured_rows(self.data, place))
        main_terms = [
            t for t in self.model.schema.terms if t.features == {place} and not t.is_blank
        ]
        if len(main_terms) > 1:
            yield _Line(name=name, rows=rows, events=events, p=self._p(name))
            for addition in dict.fromkeys(term.addition for term in main_terms):
                if addition:
                    yield _Line(name=addition, p=self._p(addition), indented=True)
                yield from (self._term(term) for term in main_terms if term.addition == addition)
            return
        if not main_terms:
            yield _Line(name=name, rows=rows, events=events, adjusted=LEFT_OUT)
        elif ends := self.estimates[main_terms[0].name].ends:
            yield _Line(name=name, p=self._p(name))
            train, feature = self.data.train, self.data.features[place]
            for value, term in zip(ends, (None, main_terms[0]), strict=True):
                cases = self.data.class_cases(train[self.data.values[train, place] == value])
                yield from self._level(feature.shown(value, 10), cases, term)
        else:
            line = self._term(main_terms[0])
            line = replace(line, rows=rows, events=events, p=self._p(name), indented=False)
            yield from self._with_interactions(line, main_terms[0])

    def _category(self, place: int) -> Iterator[_Line]:
        name, schema = self.data.features[place].name, self.model.schema
        yield _Line(name=name, p=self._p(name))
        if not schema.groupings[place].names:
            return
        grouping, cases = schema.groupings[place], level_cases(self.data, schema, place)
        levels = list(enumerate(schema.indicators(place)))
        for group, term in [levels.pop(grouping.reference), *levels]:
            own = None if group == grouping.reference else term
            yield from self._level(grouping.names[group], cases[group], own)

    def _blank(self, place: int) -> Iterator[_Line]:
        schema = self.model.schema
        for term in schema.terms:
            if term.is_blank and term.feature == place and term.name not in schema.fill_terms:
                train = self.data.train
                rows, events = self._totals(train[np.isnan(self.data.values[train, place])])
                line, p = self._term(term), self._p(term.name)
                yield replace(line, rows=rows, events=events, p=p, indented=False)

    def _level(self, name: str, cases: Ints, term: Term | None) -> list[_Line]:
        """A level's lines. `term` is None for the reference level."""
        line = _Line(
            name=name,
            rows=int(cases.sum()),
            events=int(cases[self.label]),
            crude=self.crude.get(term.name, "") if term else REFERENCE,
            adjusted=self.adjusted.get(term.name, LEFT_OUT) if term else REFERENCE,
            indented=True,
        )
        return self._with_interactions(line, term) if term else [line]

    def _with_interactions(self, line: _Line, term: Term) -> list[_Line]:
        """The line; or, if its adjusted OR depends on other predictors, one more for each case."""
        own, features, lines = self.estimates.get(term.name), self.data.features, []
        for values, effect in simple_effects(self.data, self.model, term, own) if own else ():
            where = joined(
                verbatim("{name} = {value}", name=features[j].name, value=features[j].describe(x))
                for j, x in values.items()
            )
            name = say("{term}, where {conditions}", term=line.name, conditions=where)
            adjusted = _odds_ratio(effect, self.decimals)
            lines.append(_Line(name=name, adjusted=adjusted, indented=True))
        return [replace(line, adjusted=""), *lines] if lines else [line]

    def _term(self, term: Term) -> _Line:
        return _Line(
            name=term_with_unit(self.estimates[term.name]),
            crude=self.crude.get(term.name, ""),
            adjusted=self.adjusted[term.name],
            indented=True,
        )

    def _totals(self, rows: Ints) -> tuple[int, int]:
        return self.data.cases(rows), int(self.data.class_cases(rows)[self.label])

    def _p(self, name: str) -> str:
        test = self.tests.by_name.get(name)
        return p_value(test.p) if test else ""


def paper_table(study: Study, model: LinearModel, table: Coefficients) -> PaperTable:
    data, tests = study.data, term_tests(study.data, model)
    alone = crude_estimates(data, model.options)
    crude = in_units(alone.rows, data, model, study.settings)
    decimals, lines = _decimals([*table.terms, *crude]), []
    for label in table.labels:
        adjusted = table.of_class(label).terms
        if len(data.classes) > 2:
            versus = {"label": data.titles[label], "reference": data.titles[data.reference]}
            lines.append(_Line(name=say("{label} against {reference}", **versus), is_heading=True))
        lines += _ClassLines(
            data=data,
            model=model,
            label=label,
            crude={row.term: _odds_ratio(row, decimals) for row in crude if row.label == label},
            adjusted={row.term: _odds_ratio(row, decimals) for row in adjusted},
            estimates={row.term: row for row in adjusted},
            decimals=decimals,
            tests=tests,
        ).lines()
    header = [say("Predictor"), say("Rows"), say("Events"), say("Crude OR (95% CI)")]
    header.append(say("Adjusted OR") if table.no_errors else say("Adjusted OR (95% CI)"))
    if not tests.no_tests:
        header.append(say("p (Wald test)") if tests.is_wald else say("p (LR test)"))
    cells = ([e.name, e.rows, e.events, e.crude, e.adjusted, e.p] for e in lines)
    return PaperTable(
        header,
        [row[: len(header)] for row in cells],
        methods=methods_paragraph(study, model, alone),
        indented=frozenset(place for place, line in enumerate(lines) if line.indented),
        headings=frozenset(place for place, line in enumerate(lines) if line.is_heading),
    )


def _decimals(rows: Sequence[Coefficient]) -> int:
    """The decimals to show: two, or enough to tell apart the ends of an interval near 1."""
    near_one = (row.log_interval for row in rows if abs(row.log_ratio) < 0.1)
    widths = (high - low for low, high in filter(None, near_one))
    # A column that is balanced within every group has a robust error of 0, up to rounding.
    narrowest = min((each for each in widths if each > 1e-12), default=1.0)
    return next((each for each in DECIMALS if narrowest >= 2 * 10.0**-each), DECIMALS[-1])


def _odds_ratio(row: Coefficient, decimals: int) -> Cell:
    least = 10.0**-decimals

    def written(log_ratio: float) -> str:
        if log_ratio > LARGEST_LOG_RATIO:
            return ratio(log_ratio)
        if (value := math.exp(log_ratio)) >= 100:
            return numeral(f"{value:,.0f}", value)
        text = f"< {least:.{decimals}f}" if value < least / 2 else f"{value:,.{decimals}f}"
        return numeral(text, value)

    if row.log_interval is None:
        return written(row.log_ratio)
    low, high = map(written, row.log_interval)
    values = {"value": written(row.log_ratio), "low": low, "high": high}
    if max(row.log_interval) > LARGEST_LOG_RATIO or math.exp(max(row.log_interval)) < least / 2:
        return as_figure(say("{value} ({low} to {high})", **values))  # no dash before < or >
    return as_figure(verbatim("{value} ({low}–{high})", **values))


def log_odds_fold(data: Dataset, model: LinearModel, table: Coefficients) -> Folded:
    scope = Words(sentences(*_fit_notes(data, model)), "small")
    tables = _coefficient_table(data, table), _fit_table(data, model)
    return Folded(say("Estimates in log-odds, and the fit"), [*tables, scope])


def _fit_notes(data: Dataset, model: LinearModel) -> Iterator[Message]:
    estimator = ESTIMATORS[model.estimator]
    yield say(
        "Estimates ({estimator}) are log-odds in the file's units, from the {rows:,} training"
        " rows.",
        estimator=estimator,
        rows=data.training_cases,
    )
    if not data.rows(data.train).is_simple_sample:
        yield from sampling_sentences(data)
        yield say(
            "The likelihood and the deviances treat the rows as independent, so they describe the"
            " fit but cannot test it."
        )


def _coefficient_table(data: Dataset, table: Coefficients) -> TextTable:
    header: list[Phrase] = [say("Term"), say("Estimate")]
    if table.no_errors:
        header.append(say("Odds ratio"))
    else:
        header += [say("Std. error"), "z", "p", say("Odds ratio"), say("95% interval")]
    header.append(say("Comparison"))
    if len(table.labels) == 1:
        return TextTable(header, [_cells(row) for row in table.rows])
    return TextTable(
        [say("Class"), *header], [[data.classes[row.label], *_cells(row)] for row in table.rows]
    )


def _cells(row: Coefficient) -> list[Cell]:
    cells: list[Cell] = [say("intercept") if row.is_intercept else row.term, row.estimate]
    if row.p is not None:
        cells += [row.std_error, row.z, p_value(row.p, 4)]
    odds: list[Cell] = [ratio(row.log_ratio)]
    if row.log_interval:
        low, high = map(ratio, row.log_interval)
        odds.append(as_figure(say("{low} to {high}", low=low, high=high)))
    odds.append(
        step_text(row) if row.reference is None else say("against {level}", level=row.reference)
    )
    return cells + (["" for _ in odds] if row.is_intercept else odds)


def _fit_table(data: Dataset, model: LinearModel) -> TextTable:
    fit = likelihood(data, model)
    # AIC counts every coefficient as free, which under a penalty they are not.
    aic: Cell = fit.aic
    if model.options.lam:
        aic = as_figure(say("not defined under a penalty"))
    elif model.options.balance:  # nor is this the highest likelihood, which AIC assumes
        aic = as_figure(say("not defined with balancing"))
    elif not data.rows(data.train).is_simple_sample:
        aic = as_figure(say("not defined with groups or weights"))
    header = [
        say("Training rows"),
        say("Log-likelihood"),
        say("Deviance"),
        say("Null deviance"),
        say("AIC"),
        say("McFadden's pseudo-R²"),
    ]
    row: list[Cell] = [
        data.training_cases,
        fit.log_likelihood,
        fit.deviance,
        fit.null_deviance,
        aic,
        fixed(fit.pseudo_r2, 4),
    ]
    return TextTable(header, [row], digits=6)
