"""Reading the TOML files that people write, as their editors save them."""

import codecs
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from brainexec.base.errors import BrainError


def read_text(path: Path) -> str:
    """Decode UTF-8 or, as Windows PowerShell writes it, UTF-16. A missing file raises as usual."""
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise
    except OSError as error:
        raise BrainError(f"{path}: cannot be read: {error.strerror}") from error
    try:
        return data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BrainError(f"{path}: line {line} is not UTF-8; save the file as UTF-8") from error


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    import tomllib  # Most users have no such file, and the import costs a hook 10 ms.

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BrainError(f"{path}: {error}") from error


def reject_unknown_keys(keys: Iterable[str], known: Collection[str], lead: str) -> None:
    for key in keys:
        if key not in known:
            raise BrainError(f"{lead}{key} (known: {', '.join(known)})")
