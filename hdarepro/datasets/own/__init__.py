"""A user's own data: its labels, ids and features, made to agree across domains."""
