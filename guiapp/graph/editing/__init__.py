"""Editing a graph, and keeping only the difference between two versions of one."""
