"""What a meeting is made of: protocols, seats, lessons, the dossier and the findings."""
