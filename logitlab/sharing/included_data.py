"""Putting data or a trained model into a link or the store, and getting it out again."""

import json
import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from logitlab.errors import DataError
from logitlab.features.scoring.listing import identifiers
from logitlab.kit.files import File
from logitlab.kit.study import AnyStudy, pinned_features
from logitlab.limits import sizes
from logitlab.preparing.filtering import conditions_of
from logitlab.preparing.labelling import LabelledColumn
from logitlab.preparing.shaping import names_in, source_of, unshaped
from logitlab.reading.table import Selection, Table
from logitlab.sharing.links import LONGEST_QUERY, DataReference, query_of, write_link
from logitlab.sharing.packing import DamagedError, from_text, inflate, to_text
from logitlab.sharing.privacy import link_settings
from logitlab.sharing.shared_table import (
    LARGEST_INLINE,
    SharedTable,
    largest_stored,
    pack_table,
    unpack_table,
)
from logitlab.sharing.store import Receipt, host_store
from logitlab.text.message import say

ROOM_FOR_SETTINGS = 600  # the other pages' links are longer or shorter by less than this
MODEL_FORMAT = 1
SHARED_MODEL_NAME = "shared-model"  # as with data, the file's own name stays behind


@dataclass(frozen=True)
class Included:
    """Where a model or data was put that the user agreed to share."""

    reference: DataReference
    expires: float | None = None
    receipt: Receipt | None = None  # if this visitor put it in the store
    identifier: str | None = None  # a column that stays in links, though it is not in use

    def reference_for(
        self, table: Table, columns: frozenset[str], features: Collection[str]
    ) -> DataReference | None:
        """The reference for a view of these columns and rows, if any. A model suits every view."""
        return self.reference

    def suits(self, study: AnyStudy) -> bool:
        features = [*study.whole.feature_names, *pinned_features(study.settings)]
        return self.reference_for(study.table, study.columns_in_use, features) is not None


@dataclass(frozen=True, kw_only=True)
class IncludedData(Included):
    table_key: str  # before it was shaped
    columns: frozenset[str]  # as the file calls them
    selection: Selection | None  # None for all of the file's rows
    disguised: str | None = None  # the group column, if its values were replaced

    def reference_for(
        self, table: Table, columns: frozenset[str], features: Collection[str]
    ) -> DataReference | None:
        """A reference to just these columns and rows, if any. A stored copy cannot be narrowed."""
        needed_as_they_are = (*features, *_with_named_values(table))
        if self.disguised and names_in(table).get(self.disguised) in needed_as_they_are:
            return None
        key, (table, columns) = source_of(table).key, _unshaped(table, columns)
        columns |= {self.identifier} if self.identifier else set()
        if key != self.table_key or not columns <= self.columns:
            return None
        if self.selection and not np.isin(table.row_numbers, self.selection.row_numbers).all():
            return None
        rows = len(self.selection.row_numbers) if self.selection else table.file_rows
        if columns == self.columns and table.rows == rows:
            return self.reference
        if self.reference.stored or len(columns) < 2:
            return None
        packed, _ = pack_table(table, columns, self.disguised, self.identifier)
        return replace(self.reference, inline=to_text(packed))


def _unshaped(table: Table, columns: frozenset[str]) -> tuple[Table, frozenset[str]]:
    """The kept rows and these columns as the file has them. A link's settings shape them."""
    in_file = frozenset(old for old, new in names_in(table).items() if new in columns)
    return unshaped(table), in_file


def _with_named_values(table: Table) -> list[str]:
    """The columns whose values a condition or a label names, and which so cannot be disguised."""
    labelled = (name for name, each in table.columns.items() if isinstance(each, LabelledColumn))
    return [*labelled, *(each.column for each in conditions_of(table).values())]


def disguised_column(study: AnyStudy, identifier: str | None = None) -> str | None:
    """The group column, whose identifiers no model needs unless it has another use."""
    sampling = study.whole.sampling
    others = (
        *study.whole.feature_names,
        *pinned_features(study.settings),
        *_with_named_values(study.table),
        sampling.time_column,
        sampling.weights_column,
        identifier and names_in(study.table)[identifier],
    )
    return None if sampling.group_column in others else sampling.group_column


def optional_identifiers(study: AnyStudy) -> dict[str, str]:
    """The columns that a sender may add to find rows by, as {name in the file: name now}."""
    offered = {
        disguised_column(study),
        *(c.name for c in identifiers(study.table, study.columns_in_use)),
    }
    return {old: new for old, new in names_in(study.table).items() if new in offered}


def _has_room(study: AnyStudy, data: DataReference, *models: DataReference | None) -> bool:
    """Whether the study's link can carry all that these hold."""
    link = write_link(study.page, link_settings(study), data, *models)
    carried = [each.inline for each in (data, *models) if each and each.inline]
    fits = len(query_of(link)) + ROOM_FOR_SETTINGS <= LONGEST_QUERY
    return fits and all([text] in link.values() for text in carried)


def _put(
    packed: bytes, private: DataReference, has_room: Callable[[DataReference], bool]
) -> Included | None:
    """Puts the content in the link if that has room, and otherwise in any store."""
    if len(packed) < LONGEST_QUERY and has_room(inline := replace(private, inline=to_text(packed))):
        return Included(inline)
    if (store := host_store()) is None:
        return None
    receipt = store.save(packed)
    return Included(replace(private, stored=receipt.id), receipt.expires, receipt)


def content_of(reference: DataReference) -> tuple[bytes, float | None]:
    """What a link includes, still packed, and when it expires. It may raise DamagedError."""
    if reference.inline:
        return from_text(reference.inline), None
    if store := host_store():
        return store.load(reference.stored)
    raise DataError(
        say("The link refers to stored data, but this server has turned its store off.")
    )


def include(
    study: AnyStudy,
    private: DataReference,
    models: Sequence[DataReference | None] = (),
    identifier: str | None = None,
) -> IncludedData:
    """Puts the columns in use and any `identifier` in the link beside `models`, or in the store."""
    table, columns = _unshaped(study.table, study.columns_in_use)
    columns |= {identifier} if identifier else set()
    in_file = {new: old for old, new in names_in(study.table).items()}
    disguised = in_file.get(disguised_column(study, identifier) or "")
    packed, size = pack_table(table, columns, disguised, identifier)
    if size > largest_stored():
        raise DataError(
            say(
                "This data is too large for a link, and too large to store on this server; share"
                " the link without it, and send the file."
            )
        )
    put = _put(packed, private, lambda it: size <= LARGEST_INLINE and _has_room(study, it, *models))
    if put is None:
        raise DataError(
            say(
                "This data is too large for a link, and this server keeps no shared data; share"
                " the link without it, and send the file."
            )
        )
    return IncludedData(
        put.reference,
        put.expires,
        put.receipt,
        identifier,
        table_key=source_of(study.table).key,
        columns=columns,
        selection=table.selection,
        disguised=disguised,
    )


def receive(reference: DataReference) -> tuple[Table, IncludedData]:
    """The table that a link includes. Raises DataError, saying why, if it cannot be had."""
    try:
        packed, expires = content_of(reference)
        table = unpack_table(packed, LARGEST_INLINE if reference.inline else largest_stored())
    except DamagedError:
        raise DataError(
            say("The link's data is damaged; the link may have been cut short.")
        ) from None
    return table, IncludedData(
        reference,
        expires,
        identifier=table.identifier if isinstance(table, SharedTable) else None,
        table_key=table.key,
        columns=frozenset(table.columns),
        selection=table.selection,
    )


def _pack_model(file: File) -> bytes:
    """zlib over a line of JSON and then the model's file."""
    return zlib.compress(json.dumps({"model_format": MODEL_FORMAT}).encode() + b"\n" + file.content)


def _unpack_model(packed: bytes) -> File:
    """The model's file, which is still to be validated, as an upload is."""
    line, _, content = inflate(packed, (sizes.MEGABYTES.value + 1) * 10**6).partition(b"\n")
    try:
        is_newer = json.loads(line)["model_format"] > MODEL_FORMAT
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise DamagedError from error
    if is_newer:
        raise DataError(say("It was shared by a newer version of Logit Lab."))
    return File(SHARED_MODEL_NAME, content)


def include_model(
    file: File,
    study: AnyStudy,
    data: DataReference,
    private: DataReference,
    other: DataReference | None = None,
) -> Included:
    """Puts the model in the link if it fits beside `data` and any `other`; or else in the store."""
    if put := _put(_pack_model(file), private, lambda it: _has_room(study, data, it, other)):
        return put
    raise DataError(
        say(
            "This model is too large for a link, and this server keeps no shared data; share"
            " the link without it, and send the file."
        )
    )


def receive_model(reference: DataReference) -> tuple[File, Included]:
    """The model that a link includes. Raises DataError, saying why, if it cannot be had."""
    try:
        packed, expires = content_of(reference)
        return _unpack_model(packed), Included(reference, expires)
    except DamagedError:
        raise DataError(say("It is damaged; the link may have been cut short.")) from None
