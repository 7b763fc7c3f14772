"""Fitting and evaluating packs."""
