"""Each chart is described once, then drawn by Plotly on screen and by Matplotlib in documents."""
