"""Lessons: reading their files, and setting their stages as puzzles."""
