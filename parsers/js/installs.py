"""What the reports of all JavaScript package managers share."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Line, Note, Output, Rank, listed

_MOST_WITH_ADVICE = 2
MOST_NAMED = 40
_SECURITY = re.compile(r"(?i)secur|vulnerab|CVE-")


def deprecations(output: Output, found: Sequence[tuple[Line, re.Match[str]]]) -> Iterator[Note]:
    """Matches name a `package` and its `advice`, which stays for a few packages and for those that were asked for."""
    asked_for = {_name(argument) for argument in output.arguments}
    rest = []
    for line, match in found:
        if len(found) <= _MOST_WITH_ADVICE or _name(match["package"]) in asked_for:
            yield Note([line], f"deprecated {match['package']}: {match['advice']}", Rank.WARNING)
        else:
            remark = " (security)" if _SECURITY.search(match["advice"]) else ""
            rest.append((line, match["package"] + remark))
    names = sorted(dict.fromkeys(name for _, name in rest), key=lambda name: " " not in name)
    yield Note([line for line, _ in rest], f"deprecated: {listed(names, MOST_NAMED)}", Rank.WARNING)


def _name(specifier: str) -> str:
    return specifier[:1] + specifier[1:].partition("@")[0]
