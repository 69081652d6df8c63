"""Turn inputs into readings. Nothing here knows the parity rule."""
