"""The parts of the record and of the dossier."""
