"""`streamlit run` imports this for its server, which then runs it for the home page."""

import os
from contextlib import AbstractAsyncContextManager

import streamlit as st


def lifespan(app: st.App) -> AbstractAsyncContextManager[None]:
    # Arrow's own allocator keeps 100 MB or more of what departed visitors had.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Only now is there a runtime for our components, and are secrets in the environment.
    from ui.starting import serving

    return serving(app)


if __name__ == "__main__":
    from ui.home import show_home

    show_home()
else:
    app = st.App(__file__, lifespan=lifespan)
