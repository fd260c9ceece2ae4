"""Rows and columns, from text, workbooks and Parquet, and the graphs that they describe."""
