"""A browser tab without a browser: an address bar, a history, and a memory."""

from logitlab.catalog import PAGES, SETTINGS
from logitlab.kit import settings as S
from logitlab.kit.controls import Fold, Input, Later, Line
from logitlab.kit.files import File
from logitlab.sharing.included_data import include
from logitlab.sharing.links import parameters_of
from logitlab.text.message import NOTHING, sentences
from logitlab.visit import uploading
from logitlab.visit.address import arrive, check_link, link_of
from logitlab.visit.own_files import Absence
from logitlab.visit.restoring import restore, snapshot_of
from logitlab.visit.scene import subject_of
from logitlab.visit.visit import Visit


def unfolded(controls):
    for control in controls:
        if isinstance(control, Fold | Later):
            yield from unfolded(control.content())
        elif isinstance(control, Line):
            yield from unfolded(control.content)
        else:
            yield control


class Tab:
    def __init__(self, page="logistic", address=None):
        self.visit, self.history = Visit(), []
        self.go(page, address)

    def _run(self, from_history=False):
        page = PAGES.get(self.page)
        arrive(self.visit, page, self.address, from_history=from_history)
        if page:
            self.scene = self.visit.look(page)
            check_link(self.visit, self.scene, {})
            self.address = link_of(self.visit, self.scene, {})
        self.history[-1] = self.page, self.address
        return self

    def go(self, page, address=None):
        self.page = page
        self.address = parameters_of(address) if isinstance(address, str) else address or {}
        self.history.append(None)
        return self._run()

    def back(self):
        self.history.pop()
        self.page, self.address = self.history[-1]
        return self._run(from_history=True)

    def reload(self, cause=Absence.RELOADED):
        memory, self.visit = snapshot_of(self.visit), Visit()
        self._run()
        restore(self.visit, memory, cause)
        return self._run()

    def choose(self, **changes):
        settings = SETTINGS | {"tab": S.TAB}
        self.visit.choose({settings[key]: value for key, value in changes.items()})
        return self._run()

    @property
    def controls(self):
        """Those of the open tab."""
        tab, subject = (
            self.scene.page.tabs[self.scene.settings[self.scene.page.tab]],
            subject_of(self.scene),
        )
        return list(unfolded([*tab.controls(subject), *tab.actions(subject)] if subject else []))

    def control(self, key):
        return next(c for c in self.controls if isinstance(c, Input) and c.bound.key == key)

    def enter(self, key, value):
        """Through the control, which may change more than its own setting."""
        self.visit.choose(self.control(key).bound.changes(value))
        return self._run()

    def include_data(self, identifier=None):
        own = self.visit.own[self.visit.data]
        own.included = include(self.scene.study, own.private, identifier=identifier)
        return self._run()

    def upload(self, content, name="data.csv"):
        uploading.upload(self.visit, File(name, content))
        return self._run()

    def open_model(self, file):
        uploading.open_model(self.visit, file)
        return self._run()

    def close_model(self):
        uploading.close_model(self.visit)
        return self._run()

    def forget(self):
        uploading.remove_upload(self.visit)
        return self._run()

    def __getitem__(self, key):
        return self.scene.settings[SETTINGS[key]]

    @property
    def said(self):
        own = self.visit.own.get(self.visit.data)
        absent = own.why_absent if own and not own.is_here else NOTHING
        return str(sentences(*self.visit.notices, absent))
