"""Home: what Logit Lab is, an upload, and worked examples."""

import streamlit as st

from text.message import say
from ui import browser, home
from ui.frame import frame
from ui.session import session
from ui.text import literal
from ui.warming import warm_up_once

frame("")
session().visit.arrive(None, {})
pitch, start = st.columns([3, 2], gap="large", vertical_alignment="center")
with pitch:
    st.header(literal(say("See how a classifier works, on your own data")), anchor=False)
    promise = say(
        "Logistic regression, softmax, regularization and XGBoost, with the arithmetic behind"
        " every number. Move a slider, check the result against the real library, and send the"
        " link."
    )
    st.markdown(literal(promise))
with start:
    home.upload()
home.example_cards()
browser.keep(None, {})
warm_up_once()
