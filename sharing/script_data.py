"""The middle of an exported script: from `table` and `y` to `X`.

Users' text enters a script only through `repr`, and never into a comment.
"""

from collections.abc import Iterator

from analysis import settings as S
from analysis.study import Study
from data.schema import Schema
from data.terms import Amount, Bend, Factor, Indicator, Term
from sharing.script_cells import blank_spellings, number_expression
from sharing.script_counts import keeping_lines


def row_lines(study: Study) -> Iterator[str]:
    """The numbers, and the rows that are kept."""
    data, table, noise = study.whole, study.table, study.noise_features
    own = [feature for feature in data.features if feature.name not in noise]
    yield "numbers = pd.DataFrame({"
    yield from (
        f"    {f.name!r}: {number_expression(table.columns[f.name])}," for f in own if not f.levels
    )
    yield "}, index=table.index, dtype=float)"
    if study.settings[S.BLANKS] != "drop":
        yield "kept = y.notna()"
    else:
        yield "kept = y.notna() & numbers.notna().all(axis=1)"
        blanks = {f.name: blank_spellings(table.columns[f.name]) for f in own if f.levels}
        yield from (
            f"kept &= ~table[{name!r}].isin({cells!r})" for name, cells in blanks.items() if cells
        )
    yield from keeping_lines(study)
    yield "table, numbers, y = table[kept], numbers[kept].copy(), y[kept].to_numpy(int)"
    if noise:
        yield (
            f"numbers[{noise!r}] = np.random.default_rng([{study.settings[S.SEED]},"
            f" 1]).normal(size=({len(noise)}, len(y))).T"
        )


def term_lines(study: Study, schema: Schema) -> Iterator[str]:
    """As a function, which new rows go through too."""
    yield "\n\ndef model_columns(table, numbers):"
    if fills := {schema.features[place].name: float(fill) for place, fill in schema.fills.items()}:
        yield f"    numbers = numbers.fillna({fills!r})  # training medians"
    for place, floor in schema.floors.items():
        number = f"numbers[{schema.features[place].name!r}]"
        yield f"    {number} = np.log({number}.clip(lower={floor!r}))"
    yield "    return pd.concat(["
    yield from (f"        {_term_expression(study, schema, term)}," for term in schema.terms)
    yield f"    ], axis=1, keys=range({len(schema.terms)})).to_numpy(float)\n\n"
    yield "X = model_columns(table, numbers)"
    yield f"TERMS = {schema.names!r}"


def _term_expression(study: Study, schema: Schema, term: Term) -> str:
    return " * ".join(_factor(study, schema, factor) for factor in term.factors)


def _factor(study: Study, schema: Schema, factor: Factor) -> str:
    if isinstance(factor, Indicator):
        return _indicator(study, schema, factor)
    number = f"numbers[{schema.features[factor.feature].name!r}]"
    if isinstance(factor, Bend):
        return f"spline_bend({number}, {factor.knots!r}, {factor.knot})"
    assert isinstance(factor, Amount)  # only an opened model has a Code, and it has no script
    if factor.centre:
        number = f"({number} - {factor.centre!r})"
    return f"{number} ** {factor.power}" if factor.power > 1 else number


def _indicator(study: Study, schema: Schema, factor: Indicator) -> str:
    """The group that an unseen level joins is written as all that is not outside it."""
    feature, group_of = schema.features[factor.feature], schema.groupings[factor.feature].group_of
    column = study.table.columns[feature.name]
    blanks, source = sorted({"", *blank_spellings(column)}), f"table[{column.name!r}]"
    inside: list[str] = []
    outside: list[str] = []
    for cells, group in zip([*column.labels.spellings, [], blanks], group_of, strict=True):
        (inside if group == factor.group else outside).extend(cells)
    takes_unseen = group_of[feature.unseen] == factor.group
    test = f"(~{source}.isin({outside!r}))" if takes_unseen else f"{source}.isin({inside!r})"
    return f"{test}.astype(float).mask({source}.isin({blanks!r}))" if schema.keeps_blanks else test
