"""The Explain tab: Q with its working."""
