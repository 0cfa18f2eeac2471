"""stylelint's default report."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Output, Totals, matching, read_diagnostics

from .stylish import stylish, stylish_totals

SIGNATURE = re.compile(r" +\d+:\d+ +[✖⚠]  ")

_FORMAT = stylish("[✖×⚠‼]")
_TOO_MANY = re.compile(r"Max warnings exceeded: .*")


def parse(output: Output) -> Iterator[Finding]:
    diagnostics = [each for each in read_diagnostics(output.lines, _FORMAT) if each.path]
    yield from diagnostics
    yield from stylish_totals(output.lines, "stylelint", diagnostics)
    for line, _ in matching(output.lines, _TOO_MANY):
        yield Totals([line], f"stylelint: {line.text}", failed=True, complete=True)
