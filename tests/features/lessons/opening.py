from logitlab.features.lessons.page import COURSE
from logitlab.visit.lesson import LessonProgress
from logitlab.visit.scene import parts_of
from tests.helpers import words

EVERY_STOP = [
    (name, number) for name, lesson in COURSE.items() for number in range(1, len(lesson.stops) + 1)
]


class Opened:
    """A stop, as its link opens it."""

    def __init__(self, lesson, stop, **values):
        self.learning = LessonProgress()
        address = {"lesson": lesson, "stop": stop, **values}
        self.learning.arrive({key: [str(value)] for key, value in address.items()})
        self.place = self.learning.place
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
