"""`streamlit run` imports this for its server, which then runs it for the home page."""

import streamlit as st

if __name__ == "__main__":
    from logitlab.app.pages.home import show_home

    show_home()
else:
    from logitlab.app.server.routes import MIDDLEWARE, routes
    from logitlab.app.server.startup import lifespan

    app = st.App(__file__, lifespan=lifespan, routes=routes(), middleware=MIDDLEWARE)
