"""`streamlit run` imports this for its server, which then runs it for the home page."""

from contextlib import AbstractAsyncContextManager

import streamlit as st


def lifespan(app: st.App) -> AbstractAsyncContextManager[None]:
    print("  Preparing the app...", flush=True)
    # Only now is there a runtime for our components, and are secrets in the environment.
    from logitlab.app.server.startup import serving

    return serving(app)


if __name__ == "__main__":
    from logitlab.app.pages.home import show_home

    show_home()
else:
    app = st.App(__file__, lifespan=lifespan)
