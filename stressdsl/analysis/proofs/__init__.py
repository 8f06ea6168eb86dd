"""Whether some of a theory's constraints give a pattern, with a reason that settles other subsets too."""
