"""Labeling a user's target: the request, the fit, the model, and what it tells the user."""
