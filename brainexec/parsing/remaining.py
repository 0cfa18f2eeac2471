"""For parsers that read their output in several passes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from brainexec.parsing.findings import Finding
from brainexec.parsing.lines import Line
from brainexec.parsing.output import Output, Parse


def without(output: Output, findings: Iterable[Finding]) -> Output:
    claimed = {line.number for finding in findings for line in finding.lines}
    return replace(output, lines=[line for line in output.lines if line.number not in claimed])


def in_turn(output: Output, *readers: Parse) -> Iterator[Finding]:
    """Each reader sees only the lines that those before it left."""
    for reader in readers:
        findings = list(reader(output))
        yield from findings
        output = without(output, findings)


def stretches(lines: Iterable[Line], belongs: Callable[[str], object]) -> Iterator[list[Line]]:
    """Lines that belong, with no other line between them, claimed or not."""
    members = [line for line in lines if belongs(line.text)]
    for _, run in groupby(enumerate(members), lambda pair: pair[1].number - pair[0]):
        yield [line for _, line in run]
