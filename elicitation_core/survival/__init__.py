"""Trial data and what can be estimated from them."""
