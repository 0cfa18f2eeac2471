"""`wget`: a line for each address, with the server's answers and the file that was saved."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Note, Output, Rank, matching, sections

_TIME = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"
SIGNATURE = re.compile(rf"--{_TIME}--  (?P<url>\S+)$")

_ANSWER = re.compile(r"(?:HTTP|Proxy) request sent, awaiting response\.\.\. (?P<status>\d{3}.*)")
_SAVED = re.compile(rf"{_TIME} \([^)]+\) - (?P<saved>.+ saved \[[\d/]+\])$")
_ROUTINE = re.compile(
    r"Resolving \S+ \(\S+\)\.\.\. [\da-f.:, ]+$|Connecting to .*\.\.\. connected\.$|Reusing existing connection to "
    rf"|Location: \S+ \[following\]$|{_TIME} ERROR \d{{3}}: "
)
_PROGRESS = re.compile(r" *\d+K[ .,]+(?:\d+%)? *[\d.]+[KMG]?(?:[ =][\w.]+)?$|\S+ +\d+%\[[ =>+]+\] ")
_BEGUN = re.compile(r"Length: (?:\d+|unspecified)|Saving to: ")


def parse(output: Output) -> Iterator[Finding]:
    for request in sections(output.lines, SIGNATURE):
        answers, saved = list(matching(request.body, _ANSWER)), list(matching(request.body, _SAVED))
        progress = [line for line, _ in matching(request.body, _PROGRESS)]
        lines = [request.head, *(line for line, _ in (*answers, *saved, *matching(request.body, _ROUTINE)))]
        # Until the file is saved, its name and the last state of the meter say how far it got.
        lines += [*progress, *(line for line, _ in matching(request.body, _BEGUN))] if saved else progress[:-1]
        said = [*(match["status"] for _, match in answers), *(match["saved"] for _, match in saved)]
        refused = any(match["status"][0] in "45" for _, match in answers)
        yield Note(lines, f"{request.match['url']} {', '.join(said)}".rstrip(), Rank.ERROR if refused else Rank.DETAIL)
