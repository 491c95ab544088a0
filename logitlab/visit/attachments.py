"""The visitor's own files that a view's link can include, and including them when asked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from logitlab.kit.study import AnyStudy
from logitlab.sharing.included_data import Included, include, include_model
from logitlab.sharing.links import DATA_PARAMETERS, FileParameters
from logitlab.visit.address import data_reference
from logitlab.visit.own_files import OwnFile, OwnModel
from logitlab.visit.scene import Scene
from logitlab.visit.visit import Visit


@dataclass(frozen=True)
class Attachment:
    """A view's data, its trained model or its pinned one."""

    own: OwnFile
    kind: FileParameters
    visit: Visit
    scene: Scene
    study: AnyStudy

    @property
    def name(self) -> str:
        return self.own.name if isinstance(self.own, OwnModel) else self.study.name

    def packed(self, identifier: str | None) -> Included:
        """A new copy of it: for the link, if that has room, and otherwise in the store."""
        own, scene = self.own, self.scene
        if not isinstance(own, OwnModel):
            return include(self.study, own.private, scene.model_references, identifier)
        assert own.file
        other = scene.model_references[1 if own is scene.model else 0]
        data = data_reference(self.visit, scene)
        return include_model(own.file, self.study, data, own.private, other)


def attachments_of(visit: Visit, scene: Scene) -> list[Attachment]:
    if (study := scene.study) is None:
        return []
    data = None if scene.is_without_rows else visit.own.get(visit.data)
    files = [(data, DATA_PARAMETERS), *scene.models]
    return [
        Attachment(own, kind, visit, scene, study) for own, kind in files if own and own.is_here
    ]


@dataclass
class Consent:
    """What the visitor has agreed to send.

    Only a list's has to last, because its views are opened anew each time. The lab's files keep
    their own copies.
    """

    copies: defaultdict[FileParameters, list[Included]] = field(
        default_factory=lambda: defaultdict(list)
    )
    withheld: set[FileParameters] = field(default_factory=set)
    stored_lists: dict[str, str] = field(default_factory=dict)  # their ids, by digest
    sends_identifiers: bool = False  # of the rows that the visitor's own list is about

    def include(
        self, attachments: Sequence[Attachment], identifier: str | None = None
    ) -> Iterator[Attachment]:
        """Includes each in its view's link, and then yields it. Nothing is stored twice."""
        for each in attachments:
            earlier = self._copies_for(each)
            stored = (c for c in earlier if c.reference.stored and c.identifier == identifier)
            each.own.included = next(stored, None) or each.packed(identifier)
            each.own.withheld = False
            self.copies[each.kind].append(each.own.included)
            self.withheld.discard(each.kind)
            yield each

    def withhold(self, attachments: Sequence[Attachment]) -> None:
        for each in attachments:
            each.own.withheld = True
            self.withheld.add(each.kind)

    def apply_to(self, attachments: Sequence[Attachment]) -> None:
        """Has the files of a view that was just opened included or left out, as agreed."""
        for each in attachments:
            each.own.included = next(self._copies_for(each), None)
            each.own.withheld = each.kind in self.withheld

    def _copies_for(self, attachment: Attachment) -> Iterator[Included]:
        """The copies that suit its view, the newest first."""
        own, study = attachment.own, attachment.study
        for copy in filter(None, (*reversed(self.copies[attachment.kind]), own.included)):
            if copy.reference.fingerprint == own.linked.fingerprint and copy.suits(study):
                yield copy

    def forget(self, gone: set[str]) -> None:
        """Forgets the copies that are no longer in the store."""
        for copies in self.copies.values():
            copies[:] = [each for each in copies if each.reference.stored not in gone]
        self.stored_lists = {key: id for key, id in self.stored_lists.items() if id not in gone}
