"""A list as it is sent: each view with just the data and the model that its own link would hold."""

from collections.abc import Mapping
from dataclasses import replace

from logitlab.sharing.links import DATA_PARAMETERS, query_of
from logitlab.sharing.playlist import Item, Playlist
from logitlab.text.message import say, sentences
from logitlab.visit.address import check_link
from logitlab.visit.attachments import Consent, attachments_of
from logitlab.visit.kept_items import (
    ANOTHER_FILE,
    includes_files,
    needs_files,
    open_item,
    sent_form,
)
from logitlab.visit.kept_rows import ROW_ID
from logitlab.visit.lesson import takes_any_file
from logitlab.visit.visit import Visit

WAITING = say("It is waiting for its file.")


class SharedView:
    """An item that needs a file, opened to see which columns and rows it uses."""

    def __init__(self, item: Item, lab: Visit, consent: Consent, sent: Mapping[str, str]) -> None:
        opened = sent_form(item, lab, sent)
        place = open_item(opened, lab, as_sent=opened != item)
        shown, visit = place.look(), place.data_visit
        scene = visit.scene or shown
        check_link(visit, scene, {})
        self.attachments = [] if place.lost_row else attachments_of(visit, scene)
        consent.apply_to(self.attachments)
        self.link = place.kept_link(shown, {})
        # If the reader is to bring a file, nothing is said of the sender's.
        stays = takes_any_file(item.parameters) and not DATA_PARAMETERS.has_content(self.link)
        row_id = {key: texts for key, texts in item.parameters.items() if key == ROW_ID}
        is_kept = stays or place.lost_row  # a lost row's number holds only for its own file
        self.item = item if is_kept else replace(item, link=query_of(self.link | row_id))

        own = visit.own.get(visit.data)
        self.lacks_data = own is not None and not own.is_here
        self.other_file = own.name if own and ANOTHER_FILE in visit.notices else ""
        said = [each for each in visit.notices if each != ANOTHER_FILE]
        said += [scene.refusal.message] if scene.refusal else []
        said += [WAITING] if self.lacks_data or scene.waiting else []
        self.note = sentences(place.lost_row, *said, scene.caution)  # what no longer applies


class SharedList:
    """`sent` has, by each item's link, the link with its files that it was last sent as."""

    def __init__(
        self, kept: Playlist, lab: Visit, consent: Consent, sent: Mapping[str, str] | None = None
    ) -> None:
        needing = filter(needs_files, kept.items)
        views = {item: SharedView(item, lab, consent, sent or {}) for item in needing}
        self.sent = {
            item.link: view.item.link
            for item, view in views.items()
            if includes_files(view.item) and not includes_files(item)
        }
        self.views = list(views.values())
        items = (views[each].item if each in views else each for each in kept.items)
        self.playlist = replace(kept, items=tuple(items))
        numbered = enumerate(kept.items, 1)
        self.notes = {number: views[item].note for number, item in numbered if item in views}
