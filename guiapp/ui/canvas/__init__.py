"""The picture of the graph and the gestures on it."""
