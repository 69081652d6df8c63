"""Seeded pictures of boards whose tiles are known: many looks, pages and cameras."""
