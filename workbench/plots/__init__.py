"""Analyses of the records, as Plotly figures."""
