"""What the app uses of Streamlit beyond its public interface."""

from streamlit.testing.v1 import AppTest


def sends_one_text():
    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    from ui.burst import in_one_burst

    context, sent = get_script_run_ctx(), []
    send = context._enqueue
    context._enqueue = lambda message: (sent.append(message), send(message))
    with in_one_burst():
        st.text("held back")
        during = len(sent)
    st.session_state["sent"] = during, len(sent)


def test_elements_can_still_be_held_back_for_one_burst():
    app = AppTest.from_function(sends_one_text, default_timeout=60).run()
    assert app.session_state["sent"] == (0, 1)
    assert app.text[0].value == "held back"
