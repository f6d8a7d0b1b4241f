"""Whether published cells and claims hold, and why not."""
