"""The page of `slide-audit serve`. It keeps nothing but the plain files that `run` reads."""
