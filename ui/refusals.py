"""Saying why work was not done, in place of its result."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from analysis.workload import LongWorkError
from data.errors import DataError
from data.memory import RAN_OUT
from text.message import say
from ui.session import session
from ui.text import literal, refuse, warn


@contextmanager
def explaining_refusals() -> Iterator[None]:
    try:
        yield
    except LongWorkError as error:
        warn(error.message)
        now = session()
        agreed = {now.visit.data: 1.5 * error.seconds}
        st.button(literal(say("Run it anyway")), on_click=now.agreed_seconds.update, args=(agreed,))
    except DataError as error:
        refuse(error.message)
    except MemoryError:
        refuse(RAN_OUT)
