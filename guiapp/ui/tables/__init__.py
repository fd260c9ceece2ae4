"""The full tables of nodes and communities."""
