"""All that a parser imports: findings, line helpers and the shared engines."""

from brainexec.parsing.diagnostics import PLACE, DiagnosticFormat, diagnostic_totals, read_diagnostics, severity_named
from brainexec.parsing.findings import (
    Diagnostic,
    Excerpt,
    Failure,
    Finding,
    Noise,
    Note,
    Paths,
    Rank,
    Severity,
    Table,
    Thrown,
    Totals,
    Trace,
)
from brainexec.parsing.frames import Frame, is_library, read_frame
from brainexec.parsing.lines import INDENTED, Line, Section, grouped, listed, matching, plural, sections, texts
from brainexec.parsing.output import Output, Parse, Parser
from brainexec.parsing.results import count_totals, read_counts, read_failure
from brainexec.parsing.severity import Level, level_of, quiet
from brainexec.parsing.tables import RULE, read_aligned, read_barred

__all__ = [
    "INDENTED",
    "PLACE",
    "RULE",
    "Diagnostic",
    "DiagnosticFormat",
    "Excerpt",
    "Failure",
    "Finding",
    "Frame",
    "Level",
    "Line",
    "Noise",
    "Note",
    "Output",
    "Parse",
    "Parser",
    "Paths",
    "Rank",
    "Section",
    "Severity",
    "Table",
    "Thrown",
    "Totals",
    "Trace",
    "count_totals",
    "diagnostic_totals",
    "grouped",
    "is_library",
    "level_of",
    "listed",
    "matching",
    "plural",
    "quiet",
    "read_aligned",
    "read_barred",
    "read_counts",
    "read_diagnostics",
    "read_failure",
    "read_frame",
    "sections",
    "severity_named",
    "texts",
]
