"""The validated experiment spec."""
