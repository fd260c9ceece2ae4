"""Lessons and graph generators in the window."""
