"""From a document to the passages that are judged: normalising, splitting and screening."""
