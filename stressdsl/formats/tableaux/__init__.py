"""The tableau formats of other tools, which `formats.tableau_files` chooses among."""
