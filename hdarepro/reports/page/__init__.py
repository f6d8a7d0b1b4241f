"""The report: one HTML page that holds everything, and a short Markdown page that links onward."""
