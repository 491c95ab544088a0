"""Which data each page shows, with which choices; and how links and clicks change that."""

from collections import defaultdict
from collections.abc import Collection
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from logitlab.errors import DataError
from logitlab.features.scoring.settings import LISTED
from logitlab.features.setup.offers_view import leak_offers, offers_for
from logitlab.features.setup.page import DATASET
from logitlab.features.trained.matching_view import opened_offers
from logitlab.features.trained.scene import opened_scene
from logitlab.kit import settings as S
from logitlab.kit.controls import Offer
from logitlab.kit.files import File, NewFile
from logitlab.kit.page import Page
from logitlab.kit.samples import SAMPLES
from logitlab.kit.setting_types import Changes, Settings
from logitlab.kit.study import Study, named_columns
from logitlab.sharing.links import (
    DataReference,
    Link,
    Parameters,
    identity_of,
    read_link,
    write_link,
)
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say
from logitlab.visit.choices import Chosen
from logitlab.visit.misfits import misfit_sentence, unused_values
from logitlab.visit.own_files import Opening, OwnData, id_of
from logitlab.visit.relations import DESCRIBING_DATA
from logitlab.visit.scene import Scene, needed_columns, scene_of
from logitlab.visit.scoring import Scoring, ScoringOffer

MANY_FEATURES = 6  # from here on, a slice through two of them says little


@dataclass
class Visit:
    """Data is known by an id: a sample's name, or that of `logitlab.visit.own_files.id_of`."""

    page: Page[Any] | None = None  # None on the home page
    followed: str = ""  # the data that follows from page to page
    pinned: dict[str, str] = field(default_factory=dict)  # by page: its own exception to that
    tabs: dict[str, str] = field(default_factory=dict)
    chosen: defaultdict[str, Chosen] = field(default_factory=lambda: defaultdict(Chosen))
    own: dict[str, OwnData] = field(default_factory=dict)
    awaited: str = ""  # data that a link or a reload left without its file
    stand_in: str = ""  # another file that was given its choices, and has not been worked on yet
    notices: list[Message] = field(default_factory=list)  # shown until the next change
    scene: Scene | None = None  # as it was last drawn
    addresses: set[int] = field(default_factory=set)  # the identities of this page's
    # Each written address's identity, with the `origin` of the choices that it showed.
    written: list[tuple[int, int]] = field(default_factory=list)
    scoring: Scoring = field(default_factory=Scoring)
    opening: Opening = field(default_factory=Opening)

    def as_shown(self, page: Page[Any]) -> Page[Any]:
        return page.when_opened if page.when_opened and self.opening.shown else page

    def data_on(self, page: Page[Any]) -> str:
        if page.name in self.pinned:
            return self.pinned[page.name]
        return self.followed if self.followed and self._suits(page) else page.sample

    @property
    def data(self) -> str:
        return self.data_on(self.page) if self.page else self.followed

    def scene_on(self, page: Page[Any], data: str, chosen: Chosen | None = None) -> Scene:
        chosen = chosen or self.chosen[data]
        own, model = self.own.get(data), self.opening.shown if page.when_opened else None
        values = chosen.with_jobs if own and own.is_excerpt else chosen.values
        if (own and not own.is_here) or (model and model.file is None):
            values = chosen.as_shown
        values = values | {S.DATA.key: S.FILE if own else data}
        if page.name in self.tabs:
            values[page.tab.key] = self.tabs[page.name]
        settings = page.effective(values)
        scene = opened_scene(settings, own, model) if model else scene_of(page, settings, own)
        scene.is_excerpt = own is not None and own.is_excerpt
        if scene.study and (new := self.scoring.new_file_for(data)):
            scene.study = replace(scene.study, new_file=new)
        return scene

    def look(self, page: Page[Any]) -> Scene:
        data = self.data_on(page)
        self.scene = self.scene_on(page, data)
        if page.name not in self.tabs and data in self.own and (study := self.scene.study):
            self.tabs[page.name] = _opening_tab(page, study)
            self.scene = self.scene_on(page, data)
        self.chosen[data].note(self.scene)
        return self.scene

    def preview(self, changes: Changes) -> Scene:
        """What `choose` would lead to, with nothing changed."""
        if (scene := self.scene) is None:
            raise DataError(say("The page has changed."))
        chosen = deepcopy(self.chosen[self.data])
        chosen.change(changes, scene)
        moved = self.scene_on(self.page or scene.page, self.data, chosen)
        moved.study = moved.study and replace(moved.study, before_drag=scene.study)
        return moved

    def _suits(self, page: Page[Any]) -> bool:
        if self.followed in self.own or page.fewest_classes == 2:
            return True
        study = self.scene_on(DATASET, self.followed).study
        return study is None or len(study.whole.classes) >= page.fewest_classes

    # Arriving

    def arrive(
        self, page: Page[Any] | None, address: Parameters, *, from_history: bool = False
    ) -> None:
        """An address already met since coming to this page is only a slow browser's echo.

        `from_history` says that Back or Forward led to it.
        """
        if page is not self.page:
            self._turn_to(page)
        if page and address and (identity := identity_of(address)) not in self.addresses:
            self.addresses.add(identity)
            origins = self.origins_of([identity]) if from_history else []
            self._follow(page, read_link(page, address), origins)

    def origins_of(self, identities: Collection[int]) -> list[int]:
        """Empty unless this visit wrote such an address."""
        return [origin for identity, origin in self.written if identity in identities]

    def _turn_to(self, page: Page[Any] | None) -> None:
        if page is DATASET and self.page:
            self.pinned[page.name] = self.data
        if self.page:  # what was said of an upload on the home page is shown where it opens
            self.notices = []
        self.page, self.scene, self.addresses = page, None, set()
        self.let_go()
        if page and self.followed and page.name not in self.pinned and not self._suits(page):
            chosen, instead = (quoted(SAMPLES[each].title) for each in (self.followed, page.sample))
            self.notices = [
                say(
                    "{chosen} has only two classes, so this page opens on {instead}.",
                    chosen=chosen,
                    instead=instead,
                )
            ]

    def _follow(self, page: Page[Any], link: Link, origins: list[int]) -> None:
        self.notices = list(link.problems)
        if not (link.chosen or link.model):
            return
        if page.when_opened:
            self.opening.follow(link.model)
        values = dict(link.chosen)
        data = values.pop(S.DATA.key, page.sample)
        if data == S.FILE:
            data = self._fetch(link, is_earlier=bool(origins))
        is_absent = data in self.own and not self.own[data].is_here
        if data == page.sample or (is_absent and self.held):
            self.pinned[page.name] = data
        elif data != self.data_on(page):
            self.show(data)
        self.tabs[page.name] = values.pop(page.tab.key, page.tab.default)
        if not self.chosen[data].arrive(self.as_shown(page), data, values, origins):
            self.chosen[data].unchecked = values

    def _fetch(self, link: Link, *, is_earlier: bool) -> str:
        data = id_of(link.data)
        own = self.own.setdefault(data, OwnData(link.data))
        needed = needed_columns(Settings(self.chosen[data].as_shown if is_earlier else link.chosen))
        if not own.upload and not (own.received and needed <= own.received.columns.keys()):
            own.fetch(link.data)
            self.notices += filter(None, [own.why_excerpt])
        if not own.is_here:
            self.awaited = data
        return data

    def show(self, data: str) -> None:
        if data != self.data:
            self.scene = None
        self.followed = data
        self.pinned = {self.page.name: data} if self.page else {}

    # Choosing

    def choose(self, changes: Changes) -> None:
        changes = dict(changes)
        self.notices = []
        self.let_go()
        if S.DATA in changes:
            self.show(changes.pop(S.DATA))
        if self.page and S.TAB in changes:
            self.tabs[self.page.name] = changes.pop(S.TAB)
        if not changes or not self.page:
            return
        data = self.data
        if any(setting in DESCRIBING_DATA for setting in changes):
            self.show(data)  # to work on a page's own sample is to choose it
        if data == self.stand_in:
            self.awaited = self.stand_in = ""
        scene = self.scene or self.look(self.page)
        self.chosen[data].change(changes, scene)

    def open_on(self, page: Page[Any], changes: Changes) -> None:
        """Prepares another page's first tab, with this data."""
        self.choose({S.DATA: self.data, **changes})
        self.pinned[page.name] = self.data
        self.tabs[page.name] = page.tab.default

    def offers(self, scene: Scene) -> list[Offer]:
        """Those that were not dismissed. They need no model."""
        if scene.table is None:
            return []
        dismissed = self.chosen[self.data].dismissed
        if scene.model:
            found = opened_offers(scene.study) if scene.study else []
        else:
            found = offers_for(scene.table, scene.settings)
        found = [*(leak_offers(scene.study) if scene.study else ()), *found]
        return [offer for offer in found if offer.key not in dismissed]

    def dismiss(self, offer: Offer) -> None:
        self.chosen[self.data].dismissed.add(offer.key)

    def start_afresh(self) -> None:
        self.chosen[self.data] = Chosen(origin=self.chosen[self.data].origin)
        self.notices, self.awaited = [], ""

    # The visitor's files

    @property
    def held(self) -> list[str]:
        return [data for data, own in self.own.items() if own.is_here]

    @property
    def has_files(self) -> bool:
        return bool(self.held or self.scoring.new or self.opening.held)

    def keep_only_inputs(self) -> None:
        """While the visitor is away. All else can be computed again."""
        self.scene = self.scoring.offer = None

    def let_go(self) -> None:
        self.scoring.let_go([data for data, own in self.own.items() if not own.is_here])

    # Scoring

    @property
    def scoring_offer(self) -> ScoringOffer | None:
        offer = self.scoring.offer
        return offer if offer and offer.data == self.data else None

    def decline_scoring(self) -> None:
        self.scoring.offer = None

    def score(self, file: File, page: Page[Any]) -> None:
        """With the models of the data on screen. `page` will list its rows."""
        data = self.data
        self.stop_scoring()
        self.scoring, self.notices = Scoring(data, NewFile(file)), []
        self.show(data)
        self.chosen[data].values[LISTED.key] = "new"
        for name in (name for name, tab in page.tabs.items() if tab.takes_new_file):
            self.pinned[page.name], self.tabs[page.name] = data, name

    def score_sheet(self, sheet: str) -> None:
        if self.scoring.new:
            self.scoring.new = replace(self.scoring.new, sheet=sheet)

    def stop_scoring(self) -> None:
        if self.scoring.data:
            self.chosen[self.scoring.data].forget((LISTED, S.NEW_ROW))
        self.scoring.data, self.scoring.new = "", None

    # The address

    def check_link(self, scene: Scene, drawn: Changes) -> None:
        """Names a link's values that could not be used, such as round 40 of 30 trees."""
        if scene.table is None or scene.waiting:
            return
        chosen = self.chosen[self.data]
        if misfits := unused_values(chosen.unchecked, scene.misfits, drawn):
            self.notices.append(misfit_sentence(misfits))
        chosen.unchecked = {}

    def link(self, scene: Scene, drawn: Changes) -> Parameters:
        page, settings, chosen = scene.page, scene.link_settings(drawn), self.chosen[self.data]
        if chosen.is_spelt_out and not (scene.study or scene.settings[S.FEATURES]):
            settings = scene.settings  # until its file is here, nothing says what is in use
        if scene.waiting and self.page:
            page = self.as_shown(self.page)
        elif scene.is_without_rows:  # it says nothing of data that it does not show
            unsaid: Changes = {each: each.default for each in S.READING}
            settings = settings.changed({**unsaid, S.DATA: page.sample})
        address = write_link(page, settings, self.data_reference(scene), scene.model_reference)
        self.addresses.add(identity := identity_of(address))
        if (identity, chosen.origin) not in self.written[-1:]:
            self.written.append((identity, chosen.origin))
        return address

    def data_reference(self, scene: Scene) -> DataReference:
        if (own := self.own.get(self.data)) is None:
            return DataReference()
        features = scene.settings.names(S.FEATURES)
        if scene.model and scene.study and not scene.is_without_rows:
            return own.reference(scene.table, scene.study.columns_in_use, features)
        return own.reference(scene.table, named_columns(scene.settings), features)


def _opening_tab(page: Page[Any], study: Study) -> str:
    if page.tab_for_many_features and len(study.data.features) >= MANY_FEATURES:
        return page.tab_for_many_features
    return page.tab.default
