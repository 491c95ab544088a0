"""The guided lessons, stop by stop."""

from logitlab.app.pages.learn import show_lessons

show_lessons()
