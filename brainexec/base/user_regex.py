"""Compiling the regular expression of a search."""

import math
import re
from typing import TYPE_CHECKING

from brainexec.base.errors import BrainError

if TYPE_CHECKING:
    import regex

_MOST_REPEATS = 100_000


def compile_query(pattern: str) -> "regex.Pattern[str]":
    import regex

    # The module unrolls counted repeats as it compiles, and its time-out does not cover that.
    counts = [int(count) or 1 for count in re.findall(r"\{(\d+)(?:,\d*)?\}", pattern)]
    nested = re.search(r"[)}]\{\d", pattern)
    if (math.prod(counts) if nested else sum(counts)) > _MOST_REPEATS:
        raise BrainError(f"bad regular expression: it repeats more than {_MOST_REPEATS} times")
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except RecursionError:
        raise BrainError("bad regular expression: it is nested too deeply") from None
    except (regex.error, ValueError, KeyError) as error:
        raise BrainError(f"bad regular expression: {error}") from error
