"""The table for a paper: counts, crude and adjusted odds ratios, and a test of each column."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.linear.coefficients import Coefficient, Coefficients
from analysis.linear.crude import crude_estimates, level_cases, measured_rows, two_value_cases
from analysis.linear.model import LinearModel
from analysis.linear.ratio_tests import RatioTests, ratio_tests
from analysis.linear.units import in_units
from analysis.study import Study
from core.arrays import Ints
from data.dataset import Dataset
from data.terms import Term
from figures.linear.forest import WIDEST_RATIO
from figures.linear.names import term_with_unit
from text.message import Phrase, as_figure, say, verbatim
from text.numbers import number, p_value, ratio
from text.table import Cell, PaperTable
from views.linear.methods import methods

DECIMALS = range(2, 7)
REFERENCE = as_figure(say("1 (reference)"))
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
class _OneClass:
    """The lines of one class against the reference class."""

    data: Dataset
    model: LinearModel
    label: int
    crude: dict[str, Cell]
    adjusted: dict[str, Cell]
    estimates: dict[str, Coefficient]  # the adjusted ones
    tests: RatioTests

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
        own = [t for t in self.model.schema.terms if t.features == {place} and not t.is_blank]
        if len(own) > 1:
            yield _Line(name=name, rows=rows, events=events, p=self._p(name))
            for addition in dict.fromkeys(term.addition for term in own):
                if addition:
                    yield _Line(name=addition, p=self._p(addition), indented=True)
                yield from (self._term(term) for term in own if term.addition == addition)
            return
        if not own:
            yield _Line(name=name, rows=rows, events=events, adjusted=LEFT_OUT)
        elif levels := list(self._two_values(own[0])):
            yield from (_Line(name=name, p=self._p(name)), *levels)
        else:
            line = self._term(own[0])
            yield replace(line, rows=rows, events=events, p=self._p(name), indented=False)

    def _two_values(self, term: Term) -> Iterator[_Line]:
        """A number such as 0 or 1 reads as a category, if its unit leads from one to the other."""
        if term.is_plain and (cases := two_value_cases(self.data, term.feature)):
            low, high = cases
            if high - low == self.estimates[term.name].step:
                yield self._level(number(low, 10), cases[low], None)
                yield self._level(number(high, 10), cases[high], term)

    def _category(self, place: int) -> Iterator[_Line]:
        name, schema = self.data.features[place].name, self.model.schema
        yield _Line(name=name, p=self._p(name))
        if not schema.groupings[place].names:
            return
        grouping, cases = schema.groupings[place], level_cases(self.data, schema, place)
        levels = list(enumerate(schema.indicators(place)))
        for group, term in [levels.pop(grouping.reference), *levels]:
            own = None if group == grouping.reference else term
            yield self._level(grouping.names[group], cases[group], own)

    def _blank(self, place: int) -> Iterator[_Line]:
        schema = self.model.schema
        for term in schema.terms:
            if term.is_blank and term.feature == place and term.name not in schema.fill_terms:
                train = self.data.train
                rows, events = self._totals(train[np.isnan(self.data.values[train, place])])
                line, p = self._term(term), self._p(term.name)
                yield replace(line, rows=rows, events=events, p=p, indented=False)

    def _level(self, name: str, cases: Ints, term: Term | None) -> _Line:
        """The reference level has no term."""
        return _Line(
            name=name,
            rows=int(cases.sum()),
            events=int(cases[self.label]),
            crude=self.crude.get(term.name, "") if term else REFERENCE,
            adjusted=self.adjusted.get(term.name, LEFT_OUT) if term else REFERENCE,
            indented=True,
        )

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


def paper_table(study: Study, model: LinearModel, found: Coefficients) -> PaperTable:
    data, tests = study.data, ratio_tests(study.data, model)
    alone = crude_estimates(data, model.options)
    crude = in_units(alone.rows, data, model, study.settings)
    decimals, lines = _decimals([*found.terms, *crude]), []
    for label in found.labels:
        adjusted = found.of_class(label).terms
        if len(data.classes) > 2:
            versus = {"label": data.titles[label], "reference": data.titles[data.reference]}
            lines.append(_Line(name=say("{label} against {reference}", **versus), is_heading=True))
        lines += _OneClass(
            data=data,
            model=model,
            label=label,
            crude={row.term: _odds_ratio(row, decimals) for row in crude if row.label == label},
            adjusted={row.term: _odds_ratio(row, decimals) for row in adjusted},
            estimates={row.term: row for row in adjusted},
            tests=tests,
        ).lines()
    header = [say("Feature"), say("Rows"), say("Events"), say("Crude OR (95% CI)")]
    header.append(say("Adjusted OR") if found.no_errors else say("Adjusted OR (95% CI)"))
    if not tests.no_tests:
        header.append(say("p (Wald test)") if tests.is_wald else say("p (LR test)"))
    cells = ([e.name, e.rows, e.events, e.crude, e.adjusted, e.p] for e in lines)
    return PaperTable(
        header,
        [row[: len(header)] for row in cells],
        methods=methods(study, model, alone),
        indented=frozenset(place for place, line in enumerate(lines) if line.indented),
        headings=frozenset(place for place, line in enumerate(lines) if line.is_heading),
    )


def _decimals(rows: Sequence[Coefficient]) -> int:
    """Two, or as many as keep the ends of an interval near 1 apart."""
    near_one = (row.log_interval for row in rows if abs(row.log_ratio) < 0.1)
    narrowest = min((high - low for low, high in filter(None, near_one)), default=1.0)
    return next((each for each in DECIMALS if narrowest >= 2 * 10.0**-each), DECIMALS[-1])


def _odds_ratio(row: Coefficient, decimals: int) -> Cell:
    least = 10.0**-decimals

    def written(log_ratio: float) -> str:
        if log_ratio > WIDEST_RATIO:
            return ratio(log_ratio)
        value = math.exp(log_ratio)
        return f"< {least:.{decimals}f}" if value < least / 2 else f"{value:,.{decimals}f}"

    if row.log_interval is None:
        return written(row.log_ratio)
    low, high = map(written, row.log_interval)
    values = {"value": written(row.log_ratio), "low": low, "high": high}
    if max(row.log_interval) > WIDEST_RATIO or math.exp(max(row.log_interval)) < least / 2:
        return as_figure(say("{value} ({low} to {high})", **values))  # no dash before < or >
    return as_figure(verbatim("{value} ({low}–{high})", **values))
