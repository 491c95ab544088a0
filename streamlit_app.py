"""Home: what Logit Lab is, an upload, and worked examples."""

import streamlit as st

from ui import home
from ui.frame import frame
from ui.waiting import warm_up_once

frame("")
pitch, start = st.columns([3, 2], gap="large", vertical_alignment="center")
with pitch:
    st.header("See how a classifier works, on your own data", anchor=False)
    st.markdown(
        "Logistic regression, softmax, regularization and XGBoost, with the arithmetic behind every"
        " number. Move a slider, check the result against the real library, and send the link."
    )
with start:
    home.upload()
home.example_cards()
warm_up_once()
