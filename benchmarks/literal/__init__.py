"""Plain implementations that follow the papers line by line: the yardsticks for speed and truth."""
