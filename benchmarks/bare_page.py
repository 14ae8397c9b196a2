"""The peer: a Streamlit page with one Plotly chart, under the app's own server settings."""

import sys

import plotly.graph_objects as go
import streamlit as st

from shelf_workshop.web.server import listen, serve


def page() -> None:
    st.text_input("Value")
    st.plotly_chart(go.Figure(go.Scatter(x=list(range(100)), y=[x * x for x in range(100)])))


if __name__ == "__main__":
    port = int(sys.argv[-1].removeprefix("--port="))
    serve(st.App(page), listen("127.0.0.1", port))
