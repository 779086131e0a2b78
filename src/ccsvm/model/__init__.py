"""A fitted model as plain data: its parts, its file and its migrations."""
