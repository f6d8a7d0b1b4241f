"""Plan cells, execute them, cache them, and store what they yield."""
