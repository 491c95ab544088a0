"""How an exported script finds each row's class."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.study import Study, choices_of
from data.target import read_classes
from sharing.script_cells import number_expression


def target_lines(study: Study) -> Iterator[str]:
    data, table = study.whole, study.table
    target, cut = table.columns[data.target], study.settings[S.CUT]
    yield "\n# The classes are numbered in the app's order."
    yield f"CLASSES = {list(data.classes)!r}"
    if cut is None:
        labels = read_classes(target, choices_of(study.settings))
        codes = {
            cell: data.classes.index(name)
            for name, cells in zip(labels.names, labels.spellings, strict=True)
            if name in data.classes
            for cell in cells
        }
        yield f"y = table[{target.name!r}].map({codes!r})"
    else:
        yield f"measured = {number_expression(target)}"
        yield f"y = (measured >= {cut!r}).astype(float).where(measured.notna())"
