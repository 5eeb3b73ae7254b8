"""Input size limits. Each is checked before the memory is allocated."""

from dslr.errors import DslrError

MAX_FILE_BYTES = 1_000_000_000
MAX_LINE_LENGTH = 10_000_000
MAX_COLUMNS = 5_000
MAX_CLASSES = 500
MAX_TERMS = 5_000  # columns of the design matrix, after --degree and one-hot encoding
MAX_DEGREE = 30
MAX_FORMULA_LENGTH = 1_000  # characters
MAX_FORMULA_DEPTH = 100  # operations, each on the result of the one before
MAX_NESTING = 30  # levels of parentheses
MAX_WEIGHTS = 1_000_000
MAX_NEWTON_WEIGHTS = 2_500  # its Hessian has the square of this many entries
MAX_CELLS = 60_000_000  # numbers held at once while training or sampling
MAX_EXPANDED_ROWS = 5_000_000  # after a frequency table is expanded
MAX_MAGNITUDE = 1e100  # beyond this, a sum of squares could overflow


def require_within(limit: int, size: int, description: str, remedy: str) -> None:
    """Raise DslrError if `size` exceeds `limit`. `description` names what `size` measures."""
    if size > limit:
        size_text = f"{size:,}" if size < 10**15 else "far more"
        raise DslrError(f"{description}: {size_text}, and the limit is {limit:,}. {remedy}")
