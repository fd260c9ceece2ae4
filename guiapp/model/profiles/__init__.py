"""What a community, a selection or a node is like, as plain frozen data."""
