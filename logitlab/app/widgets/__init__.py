"""Drawing controls and blocks with Streamlit."""
