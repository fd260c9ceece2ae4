"""The "Is it real?" tab."""
