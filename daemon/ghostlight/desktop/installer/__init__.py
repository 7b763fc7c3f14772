"""Builds Ghostlight's Python environment. No dependency exists yet, so it uses the standard library only."""
