"""Explain: the score with its working."""
