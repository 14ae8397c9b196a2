"""Parts of the console that several steps or sections share."""
