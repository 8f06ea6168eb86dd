"""Patterns as recipes, and the steps by which those stress a word."""
