"""Putting a study's data into a link, and getting it out again."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from logitlab.errors import DataError
from logitlab.kit.study import AnyStudy
from logitlab.preparing.shaping import names_in, source_of
from logitlab.reading.table import Table
from logitlab.sharing.links import LONGEST_QUERY, DataReference, query_of, write_link
from logitlab.sharing.packing import DamagedError, from_text, to_text
from logitlab.sharing.privacy import link_settings
from logitlab.sharing.shared_table import LARGEST_INLINE, largest_stored, pack_table, unpack_table
from logitlab.sharing.store import Receipt, host_store
from logitlab.text.message import say

ROOM_FOR_SETTINGS = 600  # the other pages' links are longer or shorter by less than this


@dataclass(frozen=True)
class Included:
    """What the user agreed to share."""

    table_key: str  # before it was shaped
    columns: frozenset[str]  # as the file calls them
    reference: DataReference
    expires: float | None = None
    disguised: str | None = None  # the group column, if its values were replaced

    def reference_for(
        self, table: Table, columns: frozenset[str], features: Collection[str]
    ) -> DataReference | None:
        """A link holds just the columns in use. Fewer can be packed anew, but not stored anew."""
        if self.disguised and names_in(table).get(self.disguised) in features:
            return None
        table, columns = _unshaped(table, columns)
        if table.key != self.table_key or not columns <= self.columns:
            return None
        if columns == self.columns:
            return self.reference
        if self.reference.stored or len(columns) < 2:
            return None
        return replace(
            self.reference, inline=to_text(pack_table(table, columns, self.disguised)[0])
        )


def _unshaped(table: Table, columns: frozenset[str]) -> tuple[Table, frozenset[str]]:
    """The file's own names and cells travel; the link's settings shape them again."""
    in_file = frozenset(old for old, new in names_in(table).items() if new in columns)
    return source_of(table), in_file


def disguised_column(study: AnyStudy) -> str | None:
    """The group column, whose identifiers no model needs unless it has another use."""
    sampling = study.whole.sampling
    others = (*study.whole.feature_names, sampling.time_column, sampling.weights_column)
    return None if sampling.group_column in others else sampling.group_column


def _has_room(study: AnyStudy, data: DataReference, model: DataReference | None) -> bool:
    """Whether the study's link can carry all that these hold."""
    link = write_link(study.page, link_settings(study), data, model)
    carried = [each.inline for each in (data, model) if each and each.inline]
    fits = len(query_of(link)) + ROOM_FOR_SETTINGS <= LONGEST_QUERY
    return fits and all([text] in link.values() for text in carried)


def include(
    study: AnyStudy, private: DataReference, model: DataReference | None = None
) -> tuple[Included, Receipt | None]:
    table, columns = _unshaped(study.table, study.columns_in_use)
    in_file = {new: old for old, new in names_in(study.table).items()}
    disguised = in_file.get(disguised_column(study) or "")
    packed, size = pack_table(table, columns, disguised)
    if size <= LARGEST_INLINE and len(packed) < LONGEST_QUERY:
        reference = replace(private, inline=to_text(packed))
        if _has_room(study, reference, model):
            return Included(table.key, columns, reference, None, disguised), None
    store = host_store()
    if store is None:
        raise DataError(
            say(
                "This data is too large for a link, and this host keeps no shared data; share the"
                " link without it, and send the file."
            )
        )
    if size > largest_stored():
        raise DataError(
            say(
                "This data is too large for a link, and for the store; share the link without it,"
                " and send the file."
            )
        )
    receipt = store.save(packed)
    return (
        Included(
            table.key, columns, replace(private, stored=receipt.id), receipt.expires, disguised
        ),
        receipt,
    )


def receive(reference: DataReference) -> tuple[Table, Included]:
    """Raises DataError, saying why, if the data that a link includes cannot be had."""
    try:
        if reference.inline:
            table, expires = unpack_table(from_text(reference.inline), LARGEST_INLINE), None
        elif store := host_store():
            packed, expires = store.load(reference.stored)
            table = unpack_table(packed, largest_stored())
        else:
            raise DataError(
                say("The link's data is in a store, and this host has turned its store off.")
            )
    except DamagedError:
        raise DataError(
            say("The link's data is damaged; the link may have been cut short.")
        ) from None
    return table, Included(table.key, frozenset(table.columns), reference, expires)
