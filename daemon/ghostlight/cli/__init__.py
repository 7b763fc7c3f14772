"""The command line. Commands import what is slow only when they run."""
