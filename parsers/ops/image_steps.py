"""Builders that announce each instruction on a line of its own."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Noise, Note, Output, Rank, Totals, listed, matching, sections

_TAGGED = re.compile(r"Successfully tagged (?P<tag>\S+)$")
_COMMITTED = re.compile(r"Successfully built |(?:\[\d+/\d+\] )?COMMIT\b")
_BUILT = re.compile(r"(?:Successfully built )?(?P<id>[\da-f]{12})(?:[\da-f]{52})?$")


def read_steps(output: Output, step: re.Pattern[str], routine: re.Pattern[str]) -> Iterator[Finding]:
    """A step is named if it printed something, or if the build ended in it."""
    steps = list(sections(output.lines, step))
    for each in steps:
        yield Noise([line for line, _ in matching(each.body, routine)])
        built, tagged = list(matching(each.body, _BUILT)), list(matching(each.body, _TAGGED))
        # A step may print a hash of its own, so an id alone does not show that an image was made.
        committed = any(matching(each.body, _COMMITTED))
        closing = [line for line, _ in (*built[-1:], *tagged)] if committed and built else []
        printed = any(line.text and not routine.match(line.text) and line not in closing for line in each.body)
        if each is steps[-1] and not closing:
            yield Note([each.head], each.head.text, Rank.ERROR if output.exit_code else Rank.CONTEXT)
        else:
            yield Note([each.head], each.head.text if printed else "")
        if closing:
            tags = listed([match["tag"] for _, match in tagged], 8)
            text = " ".join(filter(None, ["built", tags, built[-1][1]["id"]]))
            yield Totals(closing, text, failed=False)
