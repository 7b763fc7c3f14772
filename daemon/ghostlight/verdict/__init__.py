"""From scores to calibrated verdicts on a document."""
