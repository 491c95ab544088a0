"""The theme, labels and bar charts that every Plotly figure shares."""
