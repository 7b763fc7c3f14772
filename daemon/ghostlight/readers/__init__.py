"""From a file or a mail to a document."""
