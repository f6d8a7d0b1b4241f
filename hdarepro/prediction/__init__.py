"""Labeling a user's target. Read `fitting.py` first; it calls the rest in this order.

request         the two domains, and what the flags or a config ask for
preparation     from a domain's columns to plain numbers, and their scale
with_labels     the default where some target rows have labels: four members, weighed on folds
without_labels  the default where none has: two explanations of the shift
named           a method that the user names
blend           the members, and their weighted mean, for both defaults
estimate        the folds, and the accuracy on them
model           what the user gets back
notes           what it says about the data and about itself
output          the table of predictions, and its file formats
"""
