"""The scoring methods, in numpy."""
