"""Optimality Theory: constraint demotion, and the conditions that a ranking must meet."""
