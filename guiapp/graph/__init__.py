"""Graphs, partitions and modularity."""
