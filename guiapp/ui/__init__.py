"""The window. The only package with widgets."""
