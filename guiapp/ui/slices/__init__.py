"""The window's parts for a graph in slices of time, or in layers."""
