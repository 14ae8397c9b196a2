"""Relations that word their own questions, one kind to a file."""
