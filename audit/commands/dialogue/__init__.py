"""The terminal dialogue of `slide-audit log`."""
