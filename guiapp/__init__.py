"""Coterie: see and shape the communities in a network."""

__version__ = "0.1.0"
