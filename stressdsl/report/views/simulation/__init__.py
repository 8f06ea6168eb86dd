"""Views of a simulation's results."""
