"""From a file or a data frame to rows that a method can learn from."""
