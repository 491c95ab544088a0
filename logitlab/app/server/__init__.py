"""What the app adds to Streamlit's server: startup, routes, sessions and uploads."""
