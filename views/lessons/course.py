"""Every lesson, by its name in links."""

from text.message import say
from views.lessons.boosting import BOOSTING_LESSON
from views.lessons.logistic import LOGISTIC_LESSON

LEARN, LEARN_ROUTE = say("Learn"), "pages/learn.py"
COURSE = {lesson.name: lesson for lesson in (LOGISTIC_LESSON, BOOSTING_LESSON)}
