"""Installs by Yarn 1 (classic) and by Yarn 2 and later (berry)."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Noise, Note, Output, Rank, grouped, listed, matching, sections

from .installs import MOST_NAMED, deprecations

_CLASSIC = re.compile(r"yarn (?:install|add|remove|upgrade) v1\.|\[\d/\d\] (?:Resolving|Fetching) packages\.\.\.$")
_BERRY = re.compile(r"(?:➤ )?(?P<code>YN\d{4}): (?:[│┌└·] )?(?P<message>.*)")
SIGNATURE = re.compile(rf"{_CLASSIC.pattern}|{_BERRY.pattern}")

_CLASSIC_NOISE = re.compile(
    r"yarn \w+ v1\.[\d.]+$|\[\d/\d\] [A-Z][\w .@/-]+\.\.\.$|warning \S+: No license field$|info No lockfile found"
    r"|info Visit \S+/docs/cli/|info \S+ The (?:platform|CPU architecture) \S+ is incompatible"
    r"|info \S+ is an optional dependency and failed compatibility check|error Found incompatible module\.$"
)
_DONE = re.compile(r"Done in [\d.]+s\.$")
_DEPRECATED = re.compile(r"warning (?:\S+ > )*(?P<package>\S+@\d\S*): (?!No license|The engine)(?P<advice>.*)")
_PEER = re.compile(r'warning "(?:[^"]* > )?(?P<package>\S+)" has (?P<kind>\w+) peer dependency "(?P<peer>.+)"\.$')
_LIST = re.compile(r"info (?P<kind>Direct|All) dependencies$")
_ENTRY = re.compile(r"[├└]─ \S+$")

_BERRY_NOISE = re.compile(
    r"Yarn \d\S*$|(?:Resolution|Fetch|Link) step$|(?:Post-resolution|Project) validation$|Completed(?: in [\dms ]+)?$"
    r"|\S+ can't be found in the cache and will be fetched|\S+ must be (?:re)?built because|$"
)
_BERRY_END = re.compile(r"(?P<outcome>Done|Done with warnings|Failed with errors) in [\dms ]+$")
_BERRY_WARNINGS = frozenset(("YN0002", "YN0004", "YN0013", "YN0032", "YN0060", "YN0061", "YN0085", "YN0086"))


def parse(output: Output) -> Iterator[Finding]:
    if any(matching(output.lines, _CLASSIC)):
        yield from _classic(output)
    yield from _berry(output)


def _classic(output: Output) -> Iterator[Finding]:
    yield output.noise(_CLASSIC_NOISE)
    yield from (Note([line], "Done.") for line, _ in matching(output.lines, _DONE))
    yield from deprecations(output, list(matching(output.lines, _DEPRECATED)))
    for alike in grouped(matching(output.lines, _PEER), lambda pair: pair[1]["kind"]):
        needs = list(dict.fromkeys(f"{match['package']} needs {match['peer']}" for _, match in alike))
        text = f"{alike[0][1]['kind']} peer dependencies: {listed(needs, MOST_NAMED // 2, '; ')}"
        yield Note([line for line, _ in alike], text, Rank.WARNING)
    for added in sections(output.lines, _LIST, within=_ENTRY):
        names = [line.text.partition(" ")[2] for line in added.body]
        is_direct = added.match["kind"] == "Direct"
        yield Note(added.lines, f"direct: {listed(names, MOST_NAMED)}") if is_direct else Noise(added.lines)


def _berry(output: Output) -> Iterator[Finding]:
    logged = list(matching(output.lines, _BERRY))
    failed = any(match["message"].startswith("Failed with errors") for _, match in logged)
    for line, match in logged:
        code, message = match["code"], match["message"]
        if _BERRY_NOISE.match(message):
            yield Noise([line])
        elif end := _BERRY_END.match(message):
            yield Note([line], end["outcome"], Rank.ERROR if end["outcome"].startswith("Failed") else Rank.CONTEXT)
        elif code != "YN0000":
            yield Note(
                [line], f"{code} {message}", Rank.ERROR if failed and code not in _BERRY_WARNINGS else Rank.WARNING
            )
