"""pnpm's own output: `install`, `add`, `remove` and `outdated`."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Noise, Note, Output, Rank, listed, matching, read_barred, sections

from .installs import MOST_NAMED, deprecations

SIGNATURE = re.compile(
    r"Progress: resolved \d+, reused \d+|Done in .* using pnpm v|Lockfile is up to date, resolution step is skipped"
    r"|[\s\[]*ERR_PNPM_OUTDATED_LOCKFILE"
)
_NOISE = re.compile(
    r"Progress: resolved \d+, reused \d+|Done in .* using pnpm v|Lockfile is up to date, resolution step is skipped"
    r"|Downloading \S+@\S+: [\d.]+ \w+/|Packages are (?:hard linked|cloned|copied) from the content-addressable"
    r"|  (?:Content-addressable|Virtual) store is at: |\S*node_modules/\S+ (?:pre|post)?install\$ "
    r"|  Failure reason:$|  specifiers in the lockfile don't match specifiers in package\.json:$"
)
_COUNT = re.compile(r"Packages:(?: [+-]\d+)+$")
_BAR = re.compile(r"[+-]+$")
_GROUP = re.compile(r"(?:dev|optional|peer)?[dD]ependencies:$")
_CHANGE = re.compile(r"(?P<change>[+-] @?[\w./-]+(?: .*?)?)(?: \(\S+ is available\))?$")
_DEPRECATED = re.compile(r"(?:\S+ +\|)?[\s\[]*WARN[\s\]]+deprecated (?P<package>\S+@\S+): (?P<advice>.*)")
_FROZEN = re.compile(r'Note that in CI environments this setting is true by default\..*use "(?P<command>.+)"')
_BOX_TOP = re.compile(r" *╭(?:─| Warning )")
_BOX = re.compile(r" *[│╰]")
_UNBUILT = re.compile(r"Ignored build scripts: (?P<packages>.*)\. Run \"(?P<command>[^\"]+)\"")
_TABLE_TOP = re.compile(r"┌─+┬")
_TABLE = re.compile(r"[│├└]")


def parse(output: Output) -> Iterator[Finding]:
    if output.has_flag("outdated"):
        for drawn in sections(output.lines, _TABLE_TOP, within=_TABLE):
            yield from filter(None, [read_barred(drawn.lines)])
    # `pnpm test` names pnpm too, but prints another program's text.
    if not any(matching(output.lines, SIGNATURE)) and not any(matching(output.lines, _COUNT)):
        return
    yield output.noise(_NOISE)
    yield Noise([line for count in sections(output.lines, _COUNT, within=_BAR) for line in count.body])
    for group in sections(output.lines, _GROUP, within=_CHANGE):
        if changes := [match["change"] for _, match in matching(group.body, _CHANGE)]:
            yield Note(group.lines, f"{group.head.text} {listed(changes, MOST_NAMED)}")
    yield from deprecations(output, list(matching(output.lines, _DEPRECATED)))
    for line, frozen in matching(output.lines, _FROZEN):
        yield Note([line], f"to install anyway: {frozen['command']}", Rank.CONTEXT)
    for box in sections(output.lines, _BOX_TOP, within=_BOX):
        text = " ".join(word for line in box.body for word in line.text.strip(" │╰─╯").split())
        if text.startswith("Update available!"):
            yield Noise(box.lines)
        elif unbuilt := _UNBUILT.match(text):
            yield Note(
                box.lines, f"Ignored build scripts: {unbuilt['packages']} (`{unbuilt['command']}`)", Rank.WARNING
            )
