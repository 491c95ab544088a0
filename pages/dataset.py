"""How the file was read, and what became of each column."""

import streamlit as st

from ui.drawing import draw
from ui.refusals import explaining_refusals
from ui.shell import shell
from ui.tabs import open_tab, show_adjustments, show_tab
from views.dataset.page import DATASET
from views.dataset.tabs import Inspection, class_balance, notes

with shell(DATASET) as run, explaining_refusals():
    scene = run.scene
    with st.container():
        if study := scene.study:
            show_adjustments(DATASET, study)
            left, right = st.columns([2, 3], gap="medium")
            with left:
                draw(class_balance(study), "classes", study.data.key)
            with right:
                draw(notes(study), "notes")
    if scene.table:
        tab, place = open_tab(scene)
        with place:
            show_tab(DATASET, tab, Inspection(scene.table, scene.settings, study))
