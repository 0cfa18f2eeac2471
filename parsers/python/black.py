"""Black, with `--check` and `--diff`. A file that it cannot parse stays as it was reported."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Output, Totals, sections

from .formatting import read_changes

SIGNATURE = re.compile(r"(?P<failed>Oh no! 💥 💔 💥)$|All done! ✨ 🍰 ✨$")

_COUNTS = re.compile(r"\d+ files? (?:would|reformatted|left unchanged|failed to reformat).*\.$")


def parse(output: Output) -> Iterator[Finding]:
    yield from read_changes(output.lines, output.cwd)
    for closing in sections(output.lines, SIGNATURE, within=_COUNTS):
        counts = " ".join(line.text.rstrip(".") for line in closing.body)
        if counts and closing.match["failed"]:
            yield Totals(closing.lines, f"black: failed, {counts}", failed=True)
        elif counts:
            yield Totals(closing.lines, f"black: {counts}", failed=None if "would be reformatted" in counts else False)
