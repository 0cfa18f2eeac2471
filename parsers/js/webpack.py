"""webpack's statistics, errors and warnings."""

import re
from collections.abc import Iterator

from brainexec.parsing import DiagnosticFormat, Finding, Noise, Output, Totals, matching, read_diagnostics

from .bundles import CODE_FRAME, SIZE, own_stack, written_files

_COMPILED = re.compile(
    r"(?P<name>.*?)\(?webpack(?: \d[\w.-]*)?\)? compiled (?P<outcome>successfully|with \d+ \w+(?: and \d+ \w+)?)"
    r"(?: in \d+ ms)?$"
)
SIGNATURE = _COMPILED

_ASSET = re.compile(rf" *asset (?P<path>\S+) {SIZE} (?:.*(?P<remark>\[big\])|[\[(])")
_AMOUNT = r"[\d.]+ (?:bytes|[KMG]iB)"
_STATISTICS = re.compile(
    rf" *(?:(?:runtime|orphan|cacheable|javascript|asset|json|css|built|optional|dependent|cached) modules"
    rf"|(?:modules|assets) by [a-z]+ .+?|Entrypoint .+?) {_AMOUNT}"
    r"| *\+ \d+ (?:modules?|assets?)$| +\d+ (?:related )?(?:modules?|assets?)$"
    rf"| *(?:\| +)?\S.* {_AMOUNT}(?: \(.*\))?(?: \[[\w ]+\])* \[(?:built|code generated|cached)\]"
    r"|This can impact web performance\.$|You can limit the size of your bundles by using import\(\)"
    r"|For more info visit https://webpack\.js\.org/guides/code-splitting|WARNING in webpack performance recommend"
)
_FORMAT = DiagnosticFormat(
    start=(
        re.compile(
            r"(?P<severity>ERROR|WARNING)(?:\[\w+\])? in (?P<path>\S+?)"
            r"(?:[ :(](?P<line>\d+)[:,](?P<column>\d++)[-\d:)]*)?(?: \(\S+\))?$"
        ),
    ),
    more=(
        re.compile(r"(?:\./\S+ |\[tsl\] ERROR in .*\()?(?P<line>\d+)[:,](?P<column>\d++)[-\d:)]*$"),
        re.compile(r" *(?P<code>TS\d+): (?P<message>.*)"),
        re.compile(r"(?P<message>Module not found: (?:Error: )?Can't resolve '.*') in '.*'$"),
        re.compile(
            r"(?P<message>(?:Module (?:not found|parse failed|build failed|Error|Warning)|export '|Critical dep).*)"
        ),
        re.compile(r"(?P<note>(?:\w*Error: |Did you mean |BREAKING CHANGE: ).*)"),
        re.compile(r"You may need an appropriate loader to handle this file type, currently (?P<note>[^.]*)"),
        *CODE_FRAME,
        # Every place where the resolver looked, and the chain of importers.
        re.compile(
            r"resolve '.*' in '| @ \S+|File was parsed as module type| +(?:using description file|Field 'browser'"
            r"|aliased |Failed to alias |no extension$|as directory$|\.\w+$|Parsed request is|resolve as module"
            r"|looking for modules in|single file module|existing directory"
            r"|\S.* doesn't exist(?: or is not a directory)?$)"
        ),
    ),
)
_LOADER_FAILED = re.compile(r"Module build failed")


def parse(output: Output) -> Iterator[Finding]:
    assets = written_files(list(matching(output.lines, _ASSET)))
    outcomes = list(matching(output.lines, _COMPILED))
    yield Noise(assets.lines) if outcomes and all("error" in match["outcome"] for _, match in outcomes) else assets
    yield output.noise(_STATISTICS)
    yield from (each for each in read_diagnostics(output.lines, _FORMAT) if each.message)
    yield own_stack(output.lines, _LOADER_FAILED)
    for line, match in outcomes:
        failed = "error" in match["outcome"]
        yield Totals([line], f"{match['name']}webpack: compiled {match['outcome']}", failed, complete=not failed)
