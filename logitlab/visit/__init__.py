"""One visitor's data and choices, as plain objects that know nothing of Streamlit."""
