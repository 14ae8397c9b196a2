"""Streamlit pages, the server and the command line. Rules and statistics are in the core."""
