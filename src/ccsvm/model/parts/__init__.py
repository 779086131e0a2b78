"""Fitted models as plain data: what a model file holds, and what scores new rows."""
