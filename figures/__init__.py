"""Results → Plotly figures, tables and sentences. Pure functions, with one theme."""
