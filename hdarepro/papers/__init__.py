"""What the papers print. Nothing that runs a method reads it."""
