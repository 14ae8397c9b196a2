"""What a seat can ask for. A command checks the state and returns the event to append."""
