"""Work it out: exercises with numbers of one's own."""

from ui.exercises import show_exercises

show_exercises()
