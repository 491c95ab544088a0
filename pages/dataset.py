"""How the file was read, and what became of each column."""

from ui.sections import dataset
from ui.shell import open_tab, shell
from ui.waiting import explaining_refusals

with shell("dataset") as run, explaining_refusals(run.visit):
    if run.study:
        dataset.overview(run.study)
    if run.table:
        tab, place = open_tab(run)
        with place:
            if tab == "columns":
                dataset.columns_tab(run.table, run.settings, run.study)
            elif tab == "preview":
                dataset.preview_tab(run.table)
            else:
                dataset.reading_tab(run.table, run.settings)
