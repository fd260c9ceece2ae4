"""The `coterie` command: arguments and printed reports."""
