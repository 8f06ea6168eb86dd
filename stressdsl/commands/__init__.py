"""The commands that the shell and the REPL share. Each calls the API, and shows what it returns."""
