"""The parts of the reader of word tables, which `formats.word_table` puts together."""
