"""Everything that imports Streamlit: the pages, their panels and widgets, and the server."""
