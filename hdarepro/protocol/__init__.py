"""Splits, seeds, model selection, controls and scores. Test labels go no further down than this."""
