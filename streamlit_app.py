"""Home: what Logit Lab is, the lessons, an upload, and worked examples."""

import streamlit as st

from text.message import say
from ui import browser, home
from ui.frame import frame
from ui.session import session
from ui.text import literal
from ui.warming import warm_up_once

frame("")
session().visit.arrive(None, {})
st.header(literal(say("See how a classifier works, on your own data")), anchor=False)
promise = say(
    "Logistic regression, softmax, regularization and XGBoost, with the arithmetic behind"
    " every number. Move a slider, check the result against the real library, and send the"
    " link."
)
st.markdown(literal(promise))
with st.container(key="starts"):
    home.lesson_cards()
    with st.container(border=True, height="stretch"):
        home.upload()
home.example_cards()
browser.keep(None, {})
warm_up_once()
