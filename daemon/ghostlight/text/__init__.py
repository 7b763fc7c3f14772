"""From files and messages to the passages that can be judged."""
