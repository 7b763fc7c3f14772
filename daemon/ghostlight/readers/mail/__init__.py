"""Mail: its formats, and which of its words the sender wrote."""
