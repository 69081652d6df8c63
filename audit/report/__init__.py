"""Render one audit as CSV, JSON, HTML or terminal text."""
