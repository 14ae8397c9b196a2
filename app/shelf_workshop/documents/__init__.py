"""Each document is described once, then written as Word and as HTML."""
