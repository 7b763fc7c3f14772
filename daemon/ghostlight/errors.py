"""Failures that are reported to the user in one line, without a traceback."""


class GhostlightError(Exception):
    """Its message names the cause and, where there is one, the remedy. It never quotes checked text."""


class InputError(GhostlightError):
    """One input cannot be read, or is past a limit. Other inputs are unaffected."""


class EngineError(GhostlightError):
    """The engine process could not start, or failed again after a restart."""
