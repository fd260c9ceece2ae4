"""The Attributes tab, and its cross-table."""
