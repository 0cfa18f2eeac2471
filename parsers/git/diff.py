"""git diff: patches, and lists of changed files."""

from collections.abc import Iterator

from brainexec.parsing import Finding, Output, in_turn

from ..files.patches import read_patches
from .stats import read_names, read_stats


def parse(output: Output) -> Iterator[Finding]:
    return in_turn(output, read_patches, read_stats, read_names)
