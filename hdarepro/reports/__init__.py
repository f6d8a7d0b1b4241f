"""Tables, figures and the report, all from stored results."""
