"""The guided lessons, stop by stop."""

from ui.learn import show_lessons

show_lessons()
