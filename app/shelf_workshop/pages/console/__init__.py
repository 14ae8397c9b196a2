"""The private console of the facilitator and the recorder."""
