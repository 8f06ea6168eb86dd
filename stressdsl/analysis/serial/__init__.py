"""Analyses of a serial GEN: its tableaux, and the search for grammars over its steps."""
