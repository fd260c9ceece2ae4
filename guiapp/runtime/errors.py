"""Errors that are meant for users."""


class CoterieError(ValueError):
    """A problem with the input. The message says what happened and what to do next."""


class UndefinedModularity(CoterieError):
    """The graph has no edge weight to divide by."""
