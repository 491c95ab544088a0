from logitlab.features.lessons.page import COURSE
from logitlab.visit.progress import LessonProgress
from logitlab.visit.scene import parts_of
from logitlab.visit.visit import Visit
from tests.helpers import words

EVERY_STOP = [
    (name, number) for name, lesson in COURSE.items() for number in range(1, len(lesson.stops) + 1)
]


class Opened:
    """A stop, as its link opens it. Given the lab's visit, it runs on that visitor's file."""

    def __init__(self, lesson, stop, lab=None, **values):
        self.learning = LessonProgress()
        values |= {"data": "file"} if lab else {}
        address = {"lesson": lesson, "stop": stop, **values}
        self.learning.arrive(lab or Visit(), {key: [str(each)] for key, each in address.items()})
        self.place = self.learning.place
        self.place.look()
        self.stop = self.place.stop

    @property
    def scene(self):
        return self.place.look()

    @property
    def blocks(self):
        return [block for part in parts_of(self.scene).values() for block in part]

    @property
    def text(self):
        assert not self.place.visit.notices
        return words(self.blocks)

    @property
    def inputs(self):
        return self.stop.inputs(self.scene.study)

    @property
    def in_full(self):
        """The text, with the tables' numbers to six decimals."""
        return words(self.blocks, in_full=True)
