"""`kubectl describe` without padding, empty fields and what every pod has. Warning events get the budget first."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Finding, Line, Noise, Note, Output, Rank, sections

_OBJECT = re.compile(r"Name: {2,}\S+$")
_FIELD = re.compile(r"[A-Z][\w -]*:(?: {2,}|$)|  ")
_BOILERPLATE = re.compile(
    r" *(?!Endpoints|Events|Node:|Selector)[A-Z][\w -]*: +(?:<none>|<nil>|<unset>|0/TCP)$"
    r"| +(?:Container|Image) ID:|Priority: +0$| +-{3,}[- ]*$"
    r"| +/var/run/secrets/kubernetes\.io/serviceaccount from kube-api-access-"
)
_DEFAULT_TOLERATION = re.compile(
    r"(?:Tolerations:)? +node\.kubernetes\.io/(?:not-ready|unreachable):NoExecute .* 300s$"
)
_TOKEN_VOLUME = re.compile(r"  kube-api-access-\w+:$")
_WARNING = re.compile(r"  Warning  ")
_STATE = re.compile(r"Name:|Status:|Reason:|Message:|Replicas:|Containers:|Init Containers:|Events:")
_PADDING = re.compile(r"(?<=\S) {2,}")
_AFTER_LABEL = re.compile(r"(?<=:) {2,}")
_DATA = re.compile(r"(?:Binary)?Data$")


def parse(output: Output) -> Iterator[Finding]:
    # A ConfigMap's data is a file's text, which has to stay exact.
    for described in sections(output.lines, _OBJECT, until=_DATA):
        token = [
            line for each in sections(described.body, _TOKEN_VOLUME, within=re.compile("    ")) for line in each.lines
        ]
        dropped = {*token, *(line for line in described.body if _BOILERPLATE.match(line.text))}
        yield Noise(list(dropped))
        fields = [line for line in described.lines if _FIELD.match(line.text) and line not in dropped]
        for field in sections(fields, re.compile(r"\S")):
            if all(_DEFAULT_TOLERATION.match(line.text) for line in field.lines):
                yield Noise(field.lines)
            elif any(_WARNING.match(line.text) for line in field.body):
                yield Note(field.lines, _squeezed(field.lines), Rank.ERROR)
            else:
                rank = Rank.CONTEXT if _STATE.match(field.head.text) else Rank.DETAIL
                yield Note(field.lines, _squeezed(field.lines), rank)


def _squeezed(lines: Sequence[Line]) -> str:
    """Outside the tables, spaces may be part of a value."""
    padding = _PADDING if lines[0].text in ("Events:", "Conditions:") else _AFTER_LABEL
    return "\n".join(" " * ((line.indent + 1) // 2) + padding.sub(" ", line.whole.strip()) for line in lines)
