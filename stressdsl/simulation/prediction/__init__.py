"""From learners' transitions to predicted counts of languages, and the checks on those."""
