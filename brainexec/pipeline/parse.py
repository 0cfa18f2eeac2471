"""Stage 4: each parser that the command or the text calls for claims the lines that it understands."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from brainexec.base.command_line import Invocation, subcommand_words
from brainexec.parsing import Finding, Line, Output
from brainexec.pipeline.registry import Entry

OnFault = Callable[[str, Exception], None]


@dataclass(frozen=True, slots=True)
class Claim:
    parser: str
    stream: str
    findings: Sequence[Finding]


@dataclass(frozen=True, slots=True)
class Parsed:
    claims: Sequence[Claim]
    unclaimed: Sequence[Line]


def parse(output: Output, programs: Sequence[Invocation], parsers: Sequence[Entry], on_fault: OnFault) -> Parsed:
    streams: dict[str, list[Line]] = defaultdict(list)
    for line in output.lines:
        streams[line.stream].append(line)
    claims = []
    for entry, arguments in _candidates(output.lines, programs, parsers):
        for stream, lines in streams.items():
            view = replace(output, lines=lines, arguments=arguments or (), sniffed=arguments is None)
            try:
                findings = _run(entry, view)
            except Exception as error:
                on_fault(f"parser {entry.row.name}", error)
                continue
            if findings:
                claimed = {line.number for finding in findings for line in finding.lines}
                streams[stream] = [line for line in lines if line.number not in claimed]
                claims.append(Claim(entry.row.name, stream, findings))
    unclaimed = sorted((line for lines in streams.values() for line in lines), key=lambda line: line.number)
    return Parsed(claims, unclaimed)


def _candidates(
    lines: Sequence[Line], programs: Sequence[Invocation], parsers: Sequence[Entry]
) -> Iterator[tuple[Entry, Sequence[str] | None]]:
    """Parsers with their program's arguments, or None if only a cue calls for them.

    Named programs go first, so that a diff or a grep hit is claimed before its text can pass for another tool's.
    """
    text = "\n".join(line.text for line in lines)
    spoken = [(each, " ".join((each.argv[0], *subcommand_words(each.argv), ""))) for each in programs]
    chosen: list[tuple[Entry, Sequence[str] | None]] = []
    for entry in parsers:
        starts = tuple(f"{command} " for command in entry.row.commands)
        if named := next((each for each, words in spoken if words.startswith(starts)), None):
            chosen.append((entry, named.argv[1:]))
        elif any(cue in text for cue in entry.row.cues):
            chosen.append((entry, None))
    yield from sorted(chosen, key=lambda choice: (choice[0].row.late, choice[1] is None))


def _run(entry: Entry, output: Output) -> list[Finding]:
    loaded = entry.load()
    signature = loaded.signature
    if output.sniffed and signature and not any(signature.match(line.text) for line in output.lines):
        return []
    return [finding for finding in loaded.parse(output) if finding.lines]
