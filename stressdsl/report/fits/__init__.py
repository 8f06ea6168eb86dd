"""The files that `fit --out` writes."""
