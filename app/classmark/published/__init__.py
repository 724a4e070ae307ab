"""The three published methods, each with the tables of its paper."""
