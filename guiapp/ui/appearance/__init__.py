"""The dialogs for how the graph is drawn and laid out."""
