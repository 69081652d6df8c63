"""Audit a sliding-puzzle app for boards that cannot be solved."""
