"""Cutting a graph into slices of time, or into layers."""
