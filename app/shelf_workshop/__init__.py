"""The workshop application. The statistics that it uses are in `elicitation_core`."""
