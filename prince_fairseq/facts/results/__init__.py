"""`prince verbalize --out`: the user's rows again, with the results beside them."""
