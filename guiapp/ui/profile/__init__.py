"""The lower half of the Communities tab: what the selection is."""
