"""Linear algebra and solvers. Nothing here knows of domains, files or configs."""
