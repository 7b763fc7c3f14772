"""The surrogate language model: its files, and the process that runs it."""
