"""Records under a header: `columns` and `slots` say where the boards are, and `table` reads them."""
