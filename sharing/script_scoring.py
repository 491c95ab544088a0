"""The end of an exported script: from a new file to its rows with their predictions."""

from collections.abc import Callable, Iterator
from typing import Any

from analysis.scoring.layout import layout_of, own_features
from analysis.scoring.reading import LIKELY_ENCODINGS
from analysis.study import Study
from data.feature import Feature
from data.matching import Layout
from data.reading.labels import label_key
from data.reading.missing import MISSING, MISSING_AMONG_NUMBERS, PADDING
from data.reading.numbers import DECIMAL_MARKS
from data.reading.separators import SEPARATORS
from data.schema import Schema
from data.terms import Grouping
from sharing import script_scoring_parts as parts
from text import cells
from views.fitted import Recipe

SCORING_HELPERS: tuple[Callable[..., Any], ...] = (
    label_key,
    parts.ways_to_read,
    parts.read_new,
    parts.values_of,
    parts.new_numbers,
    parts.new_levels,
    cells.guarded,
)


def scoring_constants() -> Iterator[str]:
    yield "\n# The rest scores a new file, if one is given."
    yield "import csv, gzip, io, itertools, pathlib, re, unicodedata, zipfile\n"
    yield f"MISSING, PADDING = {sorted(MISSING)!r}, {PADDING!r}"
    yield f"NUMBER_PATTERNS = {parts.NUMBER_PATTERNS!r}"
    yield f"NUMBER_REWRITES = {parts.NUMBER_REWRITES!r}"
    yield "# Text that a spreadsheet could take for a formula gets an apostrophe."
    yield f"RISKY = re.compile({cells.RISKY.pattern!r})"
    yield f"NUMBER = re.compile({cells.NUMBER.pattern!r})"


def scoring_lines(study: Study, schema: Schema, recipe: Recipe, predicted: str) -> Iterator[str]:
    """`predicted` is the expression for the classes, given `probabilities`."""
    layout, own = layout_of(study), own_features(study)
    names = {name: _names_of(name, layout) for name in own}
    yield "def score(path):"
    yield f"    names = {names!r}"
    yield (
        f"    new, table, separator = read_new(path, names, {_encodings(study)!r},"
        f" {_unnamed_headers(layout)!r})"
    )
    yield from _number_lines(layout, [f for f in schema.features if f.name in own and not f.levels])
    if noise := [each.name for each in schema.features if each.name not in own]:
        yield f"    numbers[{noise!r}] = 0.0  # the mean of noise"
    for place, grouping in schema.groupings.items():
        feature = schema.features[place]
        levels, column = _levels(study, feature, grouping), f"table[{feature.name!r}]"
        yield f"    {column} = new_levels({column}, {levels!r})"
    yield "    X = model_columns(table, numbers)"
    yield from (f"    {line}" for line in recipe.scaling)
    yield "    probabilities = predict(X)"
    yield '    added = pd.DataFrame(probabilities, columns=[f"P({name})" for name in CLASSES])'
    yield f'    added.insert(0, "predicted", np.array(CLASSES)[{predicted}])'
    yield '    added.columns = [f"{name} (2)" if name in new else name for name in added]'
    yield "    return pd.concat([new, added], axis=1)\n\n"
    yield "if len(sys.argv) > 2:"
    yield "    scored = score(sys.argv[2])"
    yield '    usual = f"{pathlib.Path(sys.argv[2]).stem}-scored.csv"'
    yield "    output = sys.argv[3] if len(sys.argv) > 3 else usual"
    yield "    safe = scored.map(lambda cell: guarded(cell) if isinstance(cell, str) else cell)"
    yield '    safe.rename(columns=guarded).to_csv(output, index=False, encoding="utf-8-sig")'
    yield '    print(f"Scored {len(scored)} row(s) into {output}")'


def _names_of(name: str, layout: Layout) -> list[str]:
    """In the order in which the app looks for them."""
    called = (layout.columns[name].in_file, name)
    return list(dict.fromkeys(key for each in called for key in (each, label_key(each))))


def _encodings(study: Study) -> list[str]:
    """Those that can write the model's names and levels come first."""
    words = "".join(word for each in study.data.features for word in (each.name, *each.levels))
    first = study.table.dialect.encoding or "utf-8"
    legacy = dict.fromkeys(e for e in (first, *LIKELY_ENCODINGS) if not e.startswith("utf"))
    return ["utf-8-sig", *sorted(legacy, key=lambda each: -len(_writable(words, each)))]


def _writable(words: str, encoding: str) -> str:
    return words.encode(encoding, errors="ignore").decode(encoding)


def _unnamed_headers(layout: Layout) -> list[list[str]]:
    """With the target and without it, if the first file had no header."""
    if layout.width is None:
        return []
    names = {each.position: each.in_file for each in layout.columns.values()}
    places = range(layout.width)
    return [
        [names.get(place, "") for place in places if place != left_out]
        for left_out in (None, layout.target_position)
    ]


def _number_lines(layout: Layout, features: list[Feature]) -> Iterator[str]:
    known = {each.name: layout.columns[each.name] for each in features}
    marks = {name: DECIMAL_MARKS[each.mark] for name, each in known.items() if each.mark}
    codes = {name: list(_as_numbers(each.codes)) for name, each in known.items() if each.codes}
    yield f'    marks = dict.fromkeys({list(known)!r}, "," if separator == ";" else ".")'
    if marks:
        first = SEPARATORS.get(layout.dialect.separator or "")
        yield f"    if separator == {first!r}:  # 1,234 then means what it did in the first file"
        yield f"        marks |= {marks!r}"
    yield f"    numbers = new_numbers(table, marks, codes={codes!r})"


def _as_numbers(codes: tuple[str, ...]) -> Iterator[float]:
    for code in codes:
        yield from list(parts.values_of(code).values())[:1]


def _levels(study: Study, feature: Feature, grouping: Grouping) -> dict[str, str]:
    """How the first file spells each level that has a group of its own; and what means a blank."""
    blanks = list(layout_of(study).columns[feature.name].codes)
    if not any(is_word for is_word, _, _ in feature.keys):
        blanks += sorted(MISSING_AMONG_NUMBERS - MISSING)
    spellings = study.table.columns[feature.name].labels.spellings
    return dict.fromkeys(blanks, "") | {
        cell: cell
        for level, own in zip(feature.levels, spellings, strict=True)
        if level in grouping.names
        for cell in own
    }
