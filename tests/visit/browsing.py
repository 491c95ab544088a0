"""A browser tab without a browser: an address bar, a history, and a memory."""

from analysis import settings as S
from analysis.files import File
from sharing.links import parameters_of
from text.message import NOTHING, sentences
from views.pages import PAGES, SETTINGS
from visit import uploading
from visit.memory import memory_of, recall
from visit.own import Absence
from visit.visit import Visit


class Tab:
    def __init__(self, page="logistic", address=None):
        self.visit, self.history = Visit(), []
        self.go(page, address)

    def _run(self):
        page = PAGES.get(self.page)
        self.visit.arrive(page, self.address)
        if page:
            self.scene = self.visit.look(page)
            self.visit.check_link(self.scene, {})
            self.address = self.visit.link(self.scene, {})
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
        return self._run()

    def reload(self, cause=Absence.RELOADED):
        memory, self.visit = memory_of(self.visit), Visit()
        self._run()
        recall(self.visit, memory, cause)
        return self._run()

    def choose(self, **changes):
        settings = SETTINGS | {"tab": S.TAB}
        self.visit.choose({settings[key]: value for key, value in changes.items()})
        return self._run()

    def upload(self, content, name="data.csv"):
        """As the uploader's “+” does it, in two runs."""
        if self.visit.held:
            self.forget()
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
