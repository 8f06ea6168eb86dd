"""Text in, a study and its diagnostics out, with no console. The REPL and the language server use it."""
