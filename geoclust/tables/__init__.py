"""A laboratory's CSV file or workbook as one row per sample, for every front end."""
