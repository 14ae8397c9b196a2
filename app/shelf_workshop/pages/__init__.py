"""One page for each kind of seat."""
