"""Constraints: the forms of term, the sequences that they match, and their conditions on tags."""
