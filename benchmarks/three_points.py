"""The least that a Streamlit page with a slider and a chart can do."""

import plotly.graph_objects as go
import streamlit as st

value = st.slider("Value", 0, 1000, key="value")
st.plotly_chart(go.Figure(go.Scatter(x=[0, 1, 2], y=[0, value, 1])))
