"""From text to syntax trees, and from a file to the files that it uses."""
