"""Work it out: exercises with numbers of one's own."""

from logitlab.app.pages.exercises import show_exercises

show_exercises()
