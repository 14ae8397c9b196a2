"""What is asked: scales, quantities, trial data, relations and the ways of asking."""
