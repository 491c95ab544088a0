"""Each kind of page, as Streamlit draws it."""
