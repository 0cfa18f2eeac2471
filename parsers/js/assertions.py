"""A JavaScript test's error report, without what the runners and assertion libraries say twice."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import Failure, Frame, Line, is_library, read_failure

from .dom_dumps import with_short_dumps

_ADVICE = re.compile(r"\s*(?:Add a timeout value to this test|If this is a long-running test|Snapshot name: `|-{4}$)")
_ASIDE = re.compile(
    r"(?<=\)) // indexOf$| // (?:Object\.is|deep) equality$"
    r"|^AssertionError(?: \[ERR_ASSERTION\])?: (?=[Ee]xpected )"
    r"|(?<=\.) For async tests and hooks, ensure .* resolves\.|(?<=\.) This could be because the text is broken up .*"
)
_MATCHER = re.compile(r"(?:Error: |error: )?expect\((?:received|jest\.fn\(\))\)(?P<call>[.\w]+\()[\w., ]*\)$")
_LEGEND = re.compile(r"(?P<side>[-+] (?:Expected|Received|Snapshot))(?: +[-+] \d+)?$")
_FIELD = re.compile(r"(?P<indent> +)(?P<name>generatedMessage|code|actual|expected|operator|diff): ")


def read_error(
    lines: Sequence[Line], name: str, body: Iterable[Line], *, label: str = "FAIL", frames: Sequence[Frame] = ()
) -> Failure:
    """A stack that never leaves the runner says nothing, unless a code excerpt goes with it. `frames` stand in."""
    failure = read_failure(lines, name, body, label=label)
    stack = failure.frames or frames
    if not failure.source and all(map(is_library, stack)):
        stack = [frame for frame in frames if not is_library(frame)]
    return replace(failure, message=tidied(failure.message, failure.source), frames=stack)


def tidied(message: Sequence[str], source: str = "") -> list[str]:
    kept: list[str] = []
    for said in with_short_dumps(list(_without_assertion_fields(message))):
        text = _ASIDE.sub("", said)
        matcher, legend = _MATCHER.match(text), _LEGEND.match(text)
        if _ADVICE.match(text) or (matcher and matcher["call"] in source and len(message) > 1):
            continue
        if legend and kept and _LEGEND.match(kept[-1]):
            kept[-1] += f" {legend['side']}"
        else:
            kept.append(legend["side"] if legend else text)
    return _without_repeated_cause(kept)


def _without_repeated_cause(message: list[str]) -> list[str]:
    is_repeated = message[1:2] == ["Cause:"] and [text.strip() for text in message[2:]] == message[:1]
    return message[:1] if is_repeated else message


def _without_assertion_fields(message: Sequence[str]) -> Iterator[str]:
    """Node prints an AssertionError's fields. The values are news only under a message that the test wrote."""
    start = next((index for index, text in enumerate(message) if text.lstrip().startswith("generatedMessage: ")), None)
    yield from message[:start]
    if start is None:
        return
    wanted = ("actual", "expected") if "false" in message[start] else ()
    keeping = False
    for text in message[start:]:
        if field := _FIELD.match(text):
            keeping = field["name"] in wanted
        if text.strip() != "}" and (keeping or not text.startswith(" ")):
            yield text
