"""One module for each written format, with a function `write(export, path) -> Job[None]`."""
