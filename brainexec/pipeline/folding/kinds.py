"""Telling logs and record dumps from source code."""

from collections.abc import Sequence

from brainexec.parsing import Line


def is_log_or_dump(lines: Sequence[Line]) -> bool:
    return False


def is_source(lines: Sequence[Line]) -> bool:
    return False
