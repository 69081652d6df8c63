"""The page of `slide-audit serve`. It keeps trials only in the plain files that `run` reads."""
