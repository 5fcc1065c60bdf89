"""A path or a DataFrame, as a file to upload."""

from os import PathLike
from os.path import expanduser
from pathlib import Path
from typing import Any

from whyso.problem import limits
from whyso.problem.errors import InvalidInput, LimitExceeded, NotSetUp
from whyso.problem.runs import Upload


def upload_of(data: Any) -> Upload:
    """A path needs no extra here, because the service reads the file."""
    if isinstance(data, str | PathLike):
        return _of_file(Path(expanduser(data)))
    if not hasattr(data, "to_parquet"):
        raise InvalidInput(f"The table must be a path or a pandas DataFrame, not {type(data).__name__}.")
    try:
        # Unlike CSV, this keeps each column's type, the order of its categories and every digit.
        return Upload("table.parquet", data.rename(columns=str).to_parquet(index=any(data.index.names)))
    except ImportError:
        raise NotSetUp("Sending a DataFrame needs pyarrow. Install it, or give the path of a file.") from None
    except (ValueError, TypeError, NotImplementedError, OverflowError) as error:
        reason = "; ".join(map(str, error.args))
        raise InvalidInput(
            f"The DataFrame cannot be sent. Leave out or convert the column at fault: {reason}"
        ) from None


def _of_file(path: Path) -> Upload:
    try:
        if path.stat().st_size > limits.TABLE_BYTES:
            raise LimitExceeded(f"{path} is larger than the limit of {limits.TABLE_BYTES:,} bytes.")
        # A name that is not valid Unicode cannot go in a header.
        return Upload(path.name.encode(errors="replace").decode(), path.read_bytes())
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None
