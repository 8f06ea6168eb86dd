"""`stressdsl stats`: statistics over patterns, counts and samples of languages."""

from stressdsl.commands.stats.counted import chi_squared, correlates, edges
from stressdsl.commands.stats.samples import counts, resample
from stressdsl.commands.stats.words import lengths

COMMANDS = [edges, chi_squared, correlates, lengths, resample, counts]
