"""From a document to its verdicts. The command line, the socket and the evaluation all come through here."""

from ghostlight.pipeline.check import OpenCheck
from ghostlight.pipeline.checker import Checker

__all__ = ["Checker", "OpenCheck"]
