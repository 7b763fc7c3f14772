"""SPOT, RepreGuard and IED, in numpy."""
