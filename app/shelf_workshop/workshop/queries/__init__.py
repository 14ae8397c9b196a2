"""Questions that rules and views ask of the state."""
