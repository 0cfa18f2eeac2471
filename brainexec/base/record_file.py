"""A JSON file that holds the fields of one value."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from brainexec.base.errors import BrainError

_Record = TypeVar("_Record")


def read_record(path: Path, make: Callable[..., _Record], *, mend: str) -> _Record | None:
    """None if there is no file. `mend` tells the user what to do about a damaged one."""
    try:
        return make(**json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, TypeError) as error:
        raise BrainError(f"{path} cannot be read ({error}); {mend}") from error
