"""The panel beside the canvas."""
