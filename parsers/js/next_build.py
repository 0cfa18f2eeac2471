"""`next build`."""

import re
from collections.abc import Iterator

from brainexec.parsing import (
    Diagnostic,
    DiagnosticFormat,
    Finding,
    Noise,
    Note,
    Output,
    Totals,
    matching,
    read_diagnostics,
    sections,
)

from .bundles import CODE_FRAME, own_stack

SIGNATURE = re.compile(r" *(?:- info |info +- )?Creating an optimized production build|Route \((?:app|pages)\)")

# "Compiled successfully" is among these since type checks and prerendering, which come after it, can still fail.
_STEPS = re.compile(
    r" *(?:[✓▲] |- info |info +- )?(?:Next\.js \d\S*(?: \(\w+\))?$|Running next\.config|Compiled successfully"
    r"|Creating an optimized production build|Linting and checking validity of types|Checking validity of types"
    r"|(?:Running|Finished) TypeScript|Collecting (?:page data|build traces)|Generating static pages"
    r"|Finalizing page optimization|Need to disable some ESLint rules)"
    r"|Attention: Next\.js now collects|This information is used to shape Next|You can learn more, including how to opt"
    r"|https://nextjs\.org/telemetry$|.*Next\.js build worker exited with code: 1 and signal: null$"
    r"|Error: Turbopack build failed with \d+ errors?:$"
)
_FAILED = re.compile(
    r"Failed to (?:compile|type check)\.$|> Build error occurred$|> Build failed because of webpack errors$"
)
_EXPORT_FAILED = re.compile(r"Export encountered an error on (?P<page>\S+): .*exiting the build\.$")
_FILE = r"(?P<path>\.\.?/\S+?)"
_LINT = DiagnosticFormat(
    heading=re.compile(rf"{_FILE}$"),
    start=(
        re.compile(
            r"(?P<line>\d+):(?P<column>\d+)  (?P<severity>Error|Warning): (?P<message>.*?)(?:  (?P<code>\S+))?$"
        ),
    ),
)
_COMPILE = DiagnosticFormat(
    start=(re.compile(rf"{_FILE}(?::(?P<line>\d+):(?P<column>\d+))?$"),),
    more=(
        re.compile(r"(?:Error: )?(?P<message>(?:Type error|Syntax error|Module not found): .*)"),
        *CODE_FRAME,
        re.compile(r"https://nextjs\.org/docs/messages/module-not-found$"),
        re.compile(r"  +(?P<note>(?!at )\S.*)"),
    ),
)
_PRERENDER = DiagnosticFormat(
    start=(re.compile(r"(?P<message>\w*Error: .*)"),),
    more=(
        re.compile(r" +at .* \((?P<path>\S+):(?P<line>\d+):(?P<column>\d+)\)$"),
        *CODE_FRAME,
        re.compile(r"  digest: '\d+'$|\}$"),
    ),
)
_ROUTES = re.compile(r"Route \((?:app|pages)\)")
_ROUTE = re.compile(r"[┌├└│─] |\+ First Load JS| +[├└] ")
_SHARED_CHUNK = re.compile(r" +[├└] (?:chunks/|css/|other shared)")


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_STEPS)
    yield from read_diagnostics(output.lines, _LINT)
    yield from (each for each in read_diagnostics(output.lines, _COMPILE) if each.message)
    thrown = read_diagnostics(output.lines, _PRERENDER)
    yield from (each for each in thrown if each.path and each.source and _has_one_frame(each))
    yield own_stack(output.lines, _FAILED)
    failures = [line for line, _ in matching(output.lines, _FAILED)]
    yield Totals(failures, "next: build failed", failed=True)
    for line, export in matching(output.lines, _EXPORT_FAILED):
        yield Totals([line], f"next: build failed on {export['page']}", failed=True)
    tables = list(sections(output.lines, _ROUTES, within=_ROUTE))
    for table in tables:
        yield Noise([line for line, _ in matching(table.body, _SHARED_CHUNK)])
        rows = [line for line in table.lines if not _SHARED_CHUNK.match(line.text)]
        yield Note(rows, "\n".join(" ".join(line.text.lstrip("┌├└│─ ").split()) for line in rows))
    # The routes are listed only at the end of a build that worked.
    yield Totals([table.head for table in tables], "next: built", failed=False, complete=True)


def _has_one_frame(diagnostic: Diagnostic) -> bool:
    """A longer stack is left whole for the parser of traces."""
    return sum(line.text.lstrip().startswith("at ") for line in diagnostic.lines) == 1
