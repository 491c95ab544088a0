"""The first half of an exported script: from the original file to `X`, `y` and the split.

Users' text enters a script only through `repr`, and never into a comment.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis import settings as S
from analysis.study import Study
from data.column import Column
from data.reading.delimited import SEPARATORS
from data.reading.missing import PADDING
from data.reading.numbers import DECIMAL_MARKS, Spellings
from data.schema import Schema
from data.terms import Amount, Indicator, Term
from sharing import script_parts

FEW_EXCEPTIONS = 3


def reading_lines(study: Study) -> Iterator[str]:
    table, dialect = study.table, study.table.dialect
    names = [name for name in table.columns if name in study.columns_in_use]
    places = (
        table.placement.columns
        if table.placement
        else {name: i for i, name in enumerate(table.columns)}
    )
    rows = table.placement.rows if table.placement else np.arange(1, table.rows + 1)
    first, count = int(rows[0]), int(rows[-1] - rows[0]) + 1
    yield "# Read the columns in use as text, by their position."
    yield f"COLUMNS = { ({places[name]: name for name in names})!r}"
    if dialect.sheet is not None:
        yield f"sheet = CalamineWorkbook.from_path(FILE).get_sheet_by_name({dialect.sheet!r})"
        yield f"cells = sheet.to_python(skip_empty_area=False)[{first}:{first + count}]"
        yield "table = pd.DataFrame(cells, dtype=object)[list(COLUMNS)].map(cell_text)"
    else:
        yield "table = pd.read_csv("
        yield (
            f"    FILE, encoding={dialect.encoding or 'utf-8'!r},"
            f" sep={SEPARATORS[dialect.separator or 'comma']!r}, header=None, skiprows={first},"
            f" nrows={count},"
        )
        yield (
            "    usecols=list(COLUMNS), dtype=str, na_filter=False, skip_blank_lines=False,"
            " skipinitialspace=True,"
        )
        yield ")"
    if skipped := np.setdiff1d(np.arange(count), rows - first).tolist():
        yield f"table = table.drop({skipped})  # empty rows and repeats of the header"
    if table.placement is None:
        yield "# The download put an apostrophe before whatever Excel could take for a formula."
        yield """table = table.apply(lambda cells: cells.str.removeprefix("'"))"""
    padded = (set(Spellings(table.columns[name].text).raw.to_pylist()) for name in names)
    edges = {end for cells in padded for cell in cells for end in _padding_of(cell)}
    stripped = f".apply(lambda cells: cells.str.strip({''.join(sorted(edges))!r}))" if edges else ""
    yield f"table = table.rename(columns=COLUMNS){stripped}"


def _padding_of(cell: str) -> str:
    return cell.replace(cell.strip(PADDING), "", 1)


def number_expression(column: Column) -> str:
    """The simplest pandas that reads the column as the app did, with its exceptions spelt out."""
    spellings = Spellings(column.text)
    cells = pd.Series(spellings.cells.to_pylist(), dtype=str)
    wanted = np.empty(len(cells))
    wanted[spellings.index] = column.numbers.values
    source, mark = f"table[{column.name!r}]", DECIMAL_MARKS[column.mark]
    ways = {
        f'pd.to_numeric({source}, errors="coerce")': pd.to_numeric(cells, errors="coerce"),
        f"as_number({source}, {mark!r})": script_parts.as_number(cells, mark),
    }
    misses = {
        way: ~np.isclose(found.to_numpy(float), wanted, rtol=1e-13, atol=0, equal_nan=True)
        for way, found in ways.items()
    }
    way = min(misses, key=lambda each: max(misses[each].sum(), FEW_EXCEPTIONS))
    if not misses[way].any():
        return way
    odd = ", ".join(
        f"{cell!r}: {'np.nan' if np.isnan(value) else float(value)}"
        for cell, value in zip(cells[misses[way]], wanted[misses[way]], strict=True)
    )
    return f"{way}.mask({source}.isin(odd := {{{odd}}}), {source}.map(odd))"


def _blank_spellings(column: Column) -> list[str]:
    known = {cell for group in column.labels.spellings for cell in group}
    return sorted(set(Spellings(column.text).cells.to_pylist()) - known)


def row_lines(study: Study) -> Iterator[str]:
    """The target, the numbers, and the rows that are kept."""
    data, table, noise = study.whole, study.table, study.noise_features
    target, cut = table.columns[data.target], study.settings[S.CUT]
    yield "\n# The classes are numbered in the app's order."
    yield f"CLASSES = {list(data.classes)!r}"
    if cut is None:
        labels = zip(target.labels.names, target.labels.spellings, strict=True)
        codes = {
            cell: data.classes.index(name)
            for name, cells in labels
            if name in data.classes
            for cell in cells
        }
        yield f"y = table[{target.name!r}].map({codes!r})"
    else:
        yield f"measured = {number_expression(target)}"
        yield f"y = (measured >= {cut!r}).astype(float).where(measured.notna())"
    own = [feature for feature in data.features if feature.name not in noise]
    yield "numbers = pd.DataFrame({"
    yield from (
        f"    {f.name!r}: {number_expression(table.columns[f.name])}," for f in own if not f.levels
    )
    yield "}, index=table.index, dtype=float)"
    yield "kept = y.notna()" + " & numbers.notna().all(axis=1)" * (
        study.settings[S.BLANKS] == "drop"
    )
    if study.settings[S.BLANKS] == "drop":
        blanks = {f.name: _blank_spellings(table.columns[f.name]) for f in own if f.levels}
        yield from (
            f"kept &= ~table[{name!r}].isin({cells!r})" for name, cells in blanks.items() if cells
        )
    yield "table, numbers, y = table[kept], numbers[kept].copy(), y[kept].to_numpy(int)"
    if noise:
        yield (
            f"numbers[{noise!r}] = np.random.default_rng([{study.settings[S.SEED]},"
            f" 1]).normal(size=({len(noise)}, len(y))).T"
        )


def term_lines(study: Study, schema: Schema) -> Iterator[str]:
    filled = {
        f.name: schema.fills[i]
        for i, f in enumerate(schema.features)
        if i in schema.fills and np.isnan(study.data.values[:, i]).any()
    }
    if filled:
        yield f"numbers = numbers.fillna({filled!r})  # training medians"
    yield "\nX = pd.concat(["
    yield from (f"    {_term_expression(study, schema, term)}," for term in schema.terms)
    yield f"], axis=1, keys=range({len(schema.terms)})).to_numpy(float)"
    yield f"TERMS = {schema.names!r}"


def _term_expression(study: Study, schema: Schema, term: Term) -> str:
    return " * ".join(
        _indicator(study, schema, factor)
        if isinstance(factor, Indicator)
        else _amount(schema, factor, plain=term.is_plain)
        for factor in term.factors
    )


def _amount(schema: Schema, factor: Amount, *, plain: bool) -> str:
    number = f"numbers[{schema.features[factor.feature].name!r}]"
    return number if plain else f"({number} - {factor.centre!r}) ** {factor.power}"


def _indicator(study: Study, schema: Schema, factor: Indicator) -> str:
    column = study.table.columns[schema.features[factor.feature].name]
    blanks, source = _blank_spellings(column), f"table[{column.name!r}]"
    inside: list[str] = []
    outside: list[str] = []
    for cells, group in zip(
        [*column.labels.spellings, [], blanks],
        schema.groupings[factor.feature].group_of,
        strict=True,
    ):
        (inside if group == factor.group else outside).extend(cells)
    test = (
        f"{source}.isin({inside!r})"
        if len(inside) <= max(5, len(outside))
        else f"(~{source}.isin({outside!r}))"
    )
    return (
        f"{test}.astype(float).mask({source}.isin({blanks!r}))"
        if schema.keeps_blanks and blanks
        else test
    )
