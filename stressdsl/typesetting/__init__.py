"""Tableaux as a reader sees them: one layout, written as LaTeX or as HTML."""
