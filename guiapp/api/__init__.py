"""The public functions. `guiapp` itself exports them."""
