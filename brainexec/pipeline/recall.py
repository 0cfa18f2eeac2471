"""Stage 7: what in a run a memory can bear on, and where the memories go in its reply."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from brainexec.base.command_line import read_command, subcommand_words
from brainexec.parsing import Diagnostic, Failure, Rank, Totals, is_library
from brainexec.pipeline.compare import Outcome, ToolOutcome, diagnostic_name, tool_of
from brainexec.pipeline.digest import Digest
from brainexec.pipeline.identify import edits_in_place

_MOST_FAILURES = 50
_MOST_PROGRAMS = 4
_FILE_NAME = re.compile(r"(?!-)[\w./@+-]*(?:/[\w.@+-]*|\w\.[A-Za-z]\w{0,7})")
_PLACE = re.compile(r"[\w./@+-]+\.[A-Za-z]{1,6}(?=:\d)")
_TRAILER = re.compile(r"\[[^\n]*(?:exit |lines? in r\d)[^\n]*\]")
_VARYING = re.compile(r"\b\w*\d\w*")


@dataclass(frozen=True, slots=True)
class Sighting:
    """One failure of a run."""

    tool: str
    name: str
    message: str
    files: Sequence[str]
    outcome: Outcome
    """That of a run with only this failure, against which a later run can be compared."""


@dataclass(frozen=True, slots=True)
class Cues:
    programs: Sequence[str]
    named_files: Sequence[str]
    written_files: Sequence[str]
    failures: Sequence[Sighting]
    verdict: str
    """Of the tests and checks that ran, if any did."""


def cues_of(digest: Digest) -> Cues:
    invocations = read_command(digest.request.command)
    programs = [
        name for each in invocations[-_MOST_PROGRAMS:] for name in _names(each.argv[0], subcommand_words(each.argv))
    ]
    named = [word.partition("::")[0] for each in invocations for word in (*each.argv[1:], *each.reads)]
    written = [path for each in invocations for path in each.writes]
    written += [word for each in invocations if edits_in_place(each) or each.argv[0] == "tee" for word in each.argv[1:]]
    totals = [each for claim in digest.parsed.claims for each in claim.findings if isinstance(each, Totals)]
    checks = [each.text for each in totals if each.counts or each.complete or (each.failed and _found_faults(digest))]
    return Cues(
        programs=list(dict.fromkeys(programs)),
        named_files=[word for word in dict.fromkeys([*named, *written]) if _FILE_NAME.fullmatch(word)],
        written_files=list(dict.fromkeys(written)),
        failures=list({each.name: each for each in _sightings(digest)}.values())[:_MOST_FAILURES],
        verdict="; ".join(filter(None, checks[:3])),
    )


def with_memories(reply: str, memories: Sequence[str]) -> str:
    """The trailer stays last."""
    if not memories:
        return reply
    body, _, last = reply.rpartition("\n")
    return "\n".join(filter(None, [body, *memories, last] if _TRAILER.fullmatch(last) else [reply, *memories]))


def _names(program: str, words: Sequence[str]) -> Iterator[str]:
    """`git push` and not `git`, which half of all memories mention."""
    words = words[:2] if words[:1] == ("run",) else words[:1]
    if words and all(re.fullmatch(r"[a-z][\w:-]*", word) for word in words):
        yield " ".join([program, *words])
    if program not in ("git", "npm", "pnpm", "yarn", "cargo", "docker", "kubectl", "uv", "gh") or not words:
        yield program


def _found_faults(digest: Digest) -> bool:
    return any(each.failures or each.diagnostics for each in digest.outcome.values())


def _sightings(digest: Digest) -> Iterator[Sighting]:
    for claim in digest.parsed.claims:
        tool = tool_of(claim)
        blank = replace(digest.outcome.get(tool, ToolOutcome()), failures=[], diagnostics=[])
        for finding in claim.findings:
            if isinstance(finding, Failure):
                files = list(dict.fromkeys(frame.path for frame in finding.frames if not is_library(frame)))
                outcome = {tool: replace(blank, failures=[finding.name])}
                yield Sighting(tool, finding.name, " ".join(finding.message[:3])[:200], files[:5], outcome)
            elif isinstance(finding, Diagnostic) and finding.severity == "error":
                name = diagnostic_name(finding)
                yield Sighting(
                    tool, name, "", [finding.path] * bool(finding.path), {tool: replace(blank, diagnostics=[name])}
                )
    ending = digest.request.ending
    if ending and ending.exit_code and not ending.stop and not _found_faults(digest) and not digest.is_content:
        yield from _first_error(digest)


def _first_error(digest: Digest) -> Iterator[Sighting]:
    """Without a parser, a failure is known by its first error, less its numbers."""
    errors = [block for block in digest.folded or () if block.rank == Rank.ERROR]
    if errors:
        text = min(errors, key=lambda block: block.numbers[0]).text
        message = text.partition("\n")[0].partition("  ")[0].strip()[:200] or text.strip()[:200]
        name = _VARYING.sub("#", message)
        yield Sighting("", name, message, _PLACE.findall(text[:2_000])[:5], {"": ToolOutcome(diagnostics=[name])})
