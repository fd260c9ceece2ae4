"""The playback controls and the curve of Q."""
