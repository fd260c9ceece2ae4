"""The open document, its undo history, background jobs and playback. No widgets."""
