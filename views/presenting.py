"""What a projector shows of a tab."""

from collections.abc import Sequence

from text.formula import Formula
from text.table import TextTable
from views.blocks import Beside, Block, Folded, PickTable, Words

MOST_ROWS, MOST_COLUMNS, MOST_FORMULAS = 7, 6, 6


def picture_in(blocks: Sequence[Block]) -> list[Block]:
    """Where the picture has its sentence, without the remarks beside it."""
    if not _of_tone(blocks, "lead"):
        return list(blocks)
    rows = (block.columns[0] if isinstance(block, Beside) else [block] for block in blocks)
    return [block for row in rows for block in row]


def arithmetic_in(blocks: Sequence[Block]) -> list[Block]:
    """The warnings, which qualify the picture; and one short table, or formulas, or both.

    Folds are opened only for formulas, and only if there is no arithmetic outside them.
    """
    in_sight = _side_by_side(blocks)
    tables = [block for block in in_sight if isinstance(block, TextTable) and _is_short(block)]
    worked = [table for table in tables if _has_formulas(table)]
    formulas = _of_tone(in_sight, "formula")
    if not formulas and not tables:
        folds = (_of_tone(fold.blocks, "formula") for fold in blocks if isinstance(fold, Folded))
        formulas = next(filter(None, folds), [])
    shown = [*_of_tone(blocks, "warning"), *formulas[:MOST_FORMULAS]]
    if len(worked) > 1:  # one for each model, so say whose this is
        shown += _of_tone(in_sight[: in_sight.index(worked[0])], "heading")[-1:]
    return [*shown, *(worked or tables)[:1]]


def _side_by_side(blocks: Sequence[Block]) -> list[Block]:
    rows = (block.columns if isinstance(block, Beside) else [[block]] for block in blocks)
    return [block for columns in rows for column in columns for block in column]


def _of_tone(blocks: Sequence[Block], tone: str) -> list[Block]:
    return [block for block in blocks if isinstance(block, Words) and block.tone == tone]


def _is_short(table: TextTable) -> bool:
    fits = len(table.rows) <= MOST_ROWS and len(table.header) <= MOST_COLUMNS
    return fits and not isinstance(table, PickTable)


def _has_formulas(table: TextTable) -> bool:
    return any(isinstance(cell, Formula) for row in table.rows for cell in row)
