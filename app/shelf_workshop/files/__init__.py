"""Files that only the app reads or writes."""
