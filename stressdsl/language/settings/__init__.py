"""Reading the values of settings, and what `--set` and sweeps make of them."""
