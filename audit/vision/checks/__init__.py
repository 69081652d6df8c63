"""Whether what was read is one whole, sound board."""
