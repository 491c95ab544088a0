"""A list as it is sent: each view with just the data and the model that its own link would hold."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from logitlab.kit.study import AnyStudy
from logitlab.sharing.included_data import Included, include
from logitlab.sharing.links import DATA_PARAMETERS, DataReference, includes, query_of
from logitlab.sharing.playlist import Item, Playlist
from logitlab.sharing.store import Receipt
from logitlab.text.message import Message, say, sentences
from logitlab.visit.address import check_link, include_own_model
from logitlab.visit.kept_items import ANOTHER_FILE, needs_files, open_item
from logitlab.visit.lesson import takes_any_file
from logitlab.visit.own_files import OwnData, OwnModel
from logitlab.visit.visit import Visit


@dataclass
class Consent:
    """What the visitor has agreed to send with a list. It is no part of the list that they keep."""

    data: list[Included] = field(default_factory=list)
    models: dict[str, tuple[DataReference, float | None]] = field(default_factory=dict)
    withholds_data: bool = False
    withholds_models: bool = False
    stored_lists: dict[bytes, str] = field(default_factory=dict)  # their ids, by packed list

    def forget(self, gone: set[str]) -> None:
        """Forgets the copies that are no longer in the store."""
        self.data = [each for each in self.data if each.reference.stored not in gone]
        self.models = {key: each for key, each in self.models.items() if each[0].stored not in gone}
        self.stored_lists = {key: id for key, id in self.stored_lists.items() if id not in gone}


class SharedView:
    """An item that needs a file, opened to see which columns and rows it uses."""

    def __init__(self, item: Item, lab: Visit, consent: Consent) -> None:
        self.kept, self.consent, self.place = item, consent, open_item(item, lab)
        self.scene, self.visit = self.place.look(), self.place.data_visit
        assert self.visit.scene
        self.data_scene = scene = self.visit.scene
        check_link(self.visit, scene, {})
        own = self.visit.own.get(self.visit.data)
        self.study: AnyStudy | None = scene.study
        self.lacks_data = own is not None and not own.is_here
        self.other_file = own.name if own and ANOTHER_FILE in self.visit.notices else ""
        self.own: OwnData | None = own if scene.study and not scene.is_without_rows else None
        self.models = [
            (model, names) for model, names in scene.models if model.file and scene.study
        ]
        self.apply_consent()

    def apply_consent(self) -> None:
        """Gives the view a copy that fits it, of those that came with it or were agreed to."""
        if own := self.own:
            own.withheld = self.consent.withholds_data
            for included in self.consent.data:
                own.included = own.included if self.has_data else included
        for model, _ in self.models:
            model.withheld = self.consent.withholds_models
            agreed = self.consent.models.get(model.linked.fingerprint)
            model.included, model.expires = agreed or (model.included, model.expires)

    @property
    def has_data(self) -> bool:
        return includes(self.place.link(self.scene, {}), DATA_PARAMETERS)

    def own_models(self, *, included: bool) -> list[OwnModel]:
        """Its trained model and the pinned one: those that its link includes, or the others."""
        link = self.place.link(self.scene, {})
        return [model for model, names in self.models if includes(link, names) == included]

    @property
    def item(self) -> Item:
        if takes_any_file(self.kept.parameters) and not self.has_data:
            return self.kept  # the reader brings a file, so nothing is said of the sender's
        return replace(self.kept, link=query_of(self.place.kept_link(self.scene, {})))

    @property
    def note(self) -> Message:
        """What the view lacks, and what of it does not apply to the file that is here."""
        said = [each for each in self.visit.notices if each != ANOTHER_FILE]
        if refusal := self.data_scene.refusal:
            said.append(refusal.message)
        if self.lacks_data or self.data_scene.waiting:
            said.append(say("It is waiting for its file."))
        return sentences(*said, self.data_scene.caution)


class SharedList:
    def __init__(self, playlist: Playlist, lab: Visit, consent: Consent) -> None:
        self.kept, self.consent = playlist, consent
        self.views = {
            item: SharedView(item, lab, consent) for item in playlist.items if needs_files(item)
        }

    @property
    def playlist(self) -> Playlist:
        items = (self.views[each].item if each in self.views else each for each in self.kept.items)
        return replace(self.kept, items=tuple(items))

    def notes(self) -> dict[int, Message]:
        """Each view's note, by its stop's number."""
        numbered = enumerate(self.kept.items, 1)
        return {number: self.views[item].note for number, item in numbered if item in self.views}

    def include_data(self) -> Iterator[tuple[Receipt | None, str]]:
        """Includes each view's data, and yields any receipt from the store with the file's name."""
        self.consent.withholds_data = False
        for view in self.views.values():
            view.apply_consent()
            if view.own and view.study and not view.has_data:
                included, receipt = include(view.study, view.own.private)
                self.consent.data.append(included)
                yield receipt, view.study.name

    def include_models(self) -> Iterator[tuple[Receipt | None, str]]:
        """As `include_data`, for the trained models."""
        self.consent.withholds_models = False
        for view in self.views.values():
            view.apply_consent()
            for model in view.own_models(included=False):
                included, receipt = include_own_model(view.visit, view.data_scene, model)
                expires = receipt.expires if receipt else None
                self.consent.models[included.fingerprint] = included, expires
                view.apply_consent()
                yield receipt, model.name
