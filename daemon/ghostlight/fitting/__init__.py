"""Fitting and evaluating packs. Needs the `fit` extra."""
