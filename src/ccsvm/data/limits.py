"""The sizes past which a file is refused."""

MAX_TRAINING_ROWS = 5_000_000
MAX_CLASSES, MAX_ACTIONS = 20, 100
MOST_PAIRED_DATES = 12
MAX_COLUMNS = 20_000
MAX_CELLS = 200_000_000
MAX_COLUMN_BYTES = 2_000_000_000  # what one Arrow array of text can hold
MAX_WORKBOOK_CELLS = 50_000_000
MAX_WORKBOOK_BYTES = 100_000_000
MAX_LINE_CHARACTERS = 10_000_000

MIN_CLASS_ROWS = 5
MIN_CLASS_GROUPS = 3

# Larger numbers are placeholders for missing values, and overflow single precision.
MAX_MAGNITUDE = 1e30

_CHUNK_CELLS = 500_000


def chunk_rows(columns: int) -> int:
    """How many rows of this width to hold at a time. Each column of a chunk has a fixed cost."""
    return max(1, _CHUNK_CELLS // min(max(columns, 10), 1000))
