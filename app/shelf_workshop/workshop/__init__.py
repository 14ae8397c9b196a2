"""A workshop: its events, the state they add up to, what each seat may do and see, and storage."""
