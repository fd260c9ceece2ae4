"""The parts of the bundle's build. packaging/bundle.py is the command."""
