"""Which data each page shows, with which choices; and how a click changes that."""

from collections import defaultdict
from collections.abc import Collection
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from logitlab.catalog import trained_form_of
from logitlab.errors import DataError
from logitlab.features.setup.page import DATASET
from logitlab.kit import settings as S
from logitlab.kit.page import Page
from logitlab.kit.pin import pin_for
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy
from logitlab.text.message import Message, say
from logitlab.visit.choices import DESCRIBING_DATA, ChosenSettings
from logitlab.visit.own_files import OwnDataSets, OwnModels, Scoring
from logitlab.visit.scene import Scene, scene_of
from logitlab.visit.trained_scene import trained_scene

MANY_FEATURES = 6  # from here on, a slice through two of them says little


@dataclass
class History:
    """The addresses that a visit has met, each by its `identity_of`."""

    seen: set[int] = field(default_factory=set)  # since it came to this page
    # Each one that it wrote, with the `origin` of the choices that it showed.
    written: list[tuple[int, int]] = field(default_factory=list)

    def origins_of(self, identities: Collection[int]) -> list[int]:
        """The origins of the choices that these addresses showed, if this visit wrote them."""
        return [origin for identity, origin in self.written if identity in identities]


@dataclass
class Visit:
    """One visitor's data and choices. Data has an id: a sample's name, or `id_of` a file."""

    page: Page[Any] | None = None  # None on the home page
    followed: str = ""  # the data that follows from page to page
    page_data: dict[str, str] = field(default_factory=dict)  # by page: what it shows instead
    tabs: dict[str, str] = field(default_factory=dict)
    chosen: defaultdict[str, ChosenSettings] = field(
        default_factory=lambda: defaultdict(ChosenSettings)
    )
    own: OwnDataSets = field(default_factory=OwnDataSets)
    models: OwnModels = field(default_factory=OwnModels)
    scoring: Scoring = field(default_factory=Scoring)
    history: History = field(default_factory=History)
    notices: list[Message] = field(default_factory=list)  # shown until the next change
    scene: Scene | None = None  # as it was last drawn
    has_changes: bool = False  # whether anything was chosen, and not only given by a link

    def as_shown(self, page: Page[Any]) -> Page[Any]:
        """The page, or what it becomes for the trained model that is open."""
        return (self.models.shown and trained_form_of(page)) or page

    def data_on(self, page: Page[Any]) -> str:
        if page.name in self.page_data:
            return self.page_data[page.name]
        return self.followed if self.followed and self.suits(page) else page.sample

    @property
    def data(self) -> str:
        return self.data_on(self.page) if self.page else self.followed

    def scene_on(self, page: Page[Any], data: str, chosen: ChosenSettings | None = None) -> Scene:
        chosen = chosen or self.chosen[data]
        own, trained = self.own.get(data), trained_form_of(page)
        model = self.models.shown if trained else None
        values = chosen.with_shown_roles if own and own.is_excerpt else chosen.values
        if (own and not own.is_here) or (model and model.file is None):
            values = chosen.as_shown
        values = values | {S.DATA.key: S.FILE if own else data}
        if page.name in self.tabs:
            values[page.tab.key] = self.tabs[page.name]
        settings = page.effective(values)
        if trained and model:
            pinned = self.models.pinned
            pin = pin_for(pinned.linked.fingerprint, values) if pinned else ()
            scene = trained_scene(trained, settings.changed({S.PIN: pin}), own, model, pinned)
        else:
            scene = scene_of(page, settings, own)
        scene.is_excerpt = own is not None and own.is_excerpt
        if scene.study and (new := self.scoring.new_file_for(data)):
            scene.study = replace(scene.study, new_file=new)
        return scene

    def look(self, page: Page[Any]) -> Scene:
        """Builds the page's scene, and records it as the one on screen."""
        data = self.data_on(page)
        self.scene = self.scene_on(page, data)
        if page.name not in self.tabs and data in self.own and (study := self.scene.study):
            self.tabs[page.name] = _opening_tab(page, study)
            self.scene = self.scene_on(page, data)
        self.chosen[data].record_shown(self.scene)
        return self.scene

    def preview(self, changes: Changes) -> Scene:
        """The scene that `choose` would lead to. Nothing is changed."""
        if (scene := self.scene) is None:
            raise DataError(say("The page has changed."))
        chosen = deepcopy(self.chosen[self.data])
        chosen.change(changes, scene)
        moved = self.scene_on(self.page or scene.page, self.data, chosen)
        moved.study = moved.study and replace(moved.study, before_drag=scene.study)
        return moved

    def suits(self, page: Page[Any]) -> bool:
        """Whether the followed data may be shown on the page: a sample may have too few classes."""
        if self.followed in self.own or page.fewest_classes == 2:
            return True
        study = self.scene_on(DATASET, self.followed).study
        return study is None or len(study.whole.classes) >= page.fewest_classes

    def show(self, data: str) -> None:
        if data != self.data:
            self.scene = None
        self.followed = data
        self.page_data = {self.page.name: data} if self.page else {}

    def choose(self, changes: Changes) -> None:
        changes = dict(changes)
        self.notices, self.has_changes = [], True
        self.drop_orphaned_scoring()
        if S.DATA in changes:
            self.show(changes.pop(S.DATA))
        if self.page and S.TAB in changes:
            self.tabs[self.page.name] = changes.pop(S.TAB)
        if not changes or not self.page:
            return
        data = self.data
        if any(setting in DESCRIBING_DATA for setting in changes):
            self.show(data)  # to work on a page's own sample is to choose it
        if data == self.own.substitute:
            self.own.missing = self.own.substitute = ""
        scene = self.scene or self.look(self.page)
        self.chosen[data].change(changes, scene)

    def open_on(self, page: Page[Any], changes: Changes) -> None:
        """Prepares another page's first tab, with this data."""
        self.choose({S.DATA: self.data, **changes})
        self.page_data[page.name] = self.data
        self.tabs[page.name] = page.tab.default

    def start_afresh(self) -> None:
        self.chosen[self.data] = ChosenSettings(origin=self.chosen[self.data].origin)
        self.notices, self.own.missing = [], ""

    @property
    def has_files(self) -> bool:
        return bool(self.own.held or self.scoring.new or self.models.held)

    def keep_only_inputs(self) -> None:
        """Frees all that can be computed again, while the visitor is away."""
        self.scene = self.scoring.offer = None

    def drop_orphaned_scoring(self) -> None:
        self.scoring.drop_for([data for data, own in self.own.items() if not own.is_here])


def _opening_tab(page: Page[Any], study: AnyStudy) -> str:
    if page.tab_for_many_features and len(study.data.features) >= MANY_FEATURES:
        return page.tab_for_many_features
    return page.tab.default
