"""Rows and cells, from text or from a workbook, and how a reader refuses them."""
