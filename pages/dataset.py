"""How the file was read, and what became of each column."""

from ui.sections import dataset
from ui.shell import open_tab, shell, show_adjustments
from ui.waiting import explaining_refusals

with shell("dataset") as run, explaining_refusals():
    scene = run.scene
    if scene.study:
        show_adjustments(scene.study, "columns")
        dataset.overview(scene.study)
    if scene.table:
        tab, place = open_tab(scene)
        with place:
            if tab == "columns":
                dataset.columns_tab(scene.table, scene.settings, scene.study)
            elif tab == "preview":
                dataset.preview_tab(scene.table)
            else:
                dataset.reading_tab(scene.table, scene.settings)
