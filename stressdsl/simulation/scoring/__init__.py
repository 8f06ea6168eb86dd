"""Comparing theories by how well their learners predict families of languages that were held out."""
