"""Stage 6: what is new and what is fixed since the last run of this command in this folder."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, field

from brainexec.base.value_class import value_class
from brainexec.parsing import Diagnostic, Failure, Totals, capped, grouped, listed
from brainexec.pipeline.parse import Claim

_MOST_NAMED = 5
_MOST_REMEMBERED = 2_000
_LONGEST_NAME = 120
_NOT_RUN = ("skipped", "todo", "ignored", "deselected", "xfailed")


@value_class
class ToolOutcome:
    """What one tool reported. This is stored, so fields may be added, with defaults, but never renamed."""

    failures: list[str] = field(default_factory=list)
    diagnostics: list[str] = field(default_factory=list)
    complete_runs: int = 0
    """How often it ran to its end, or 0 if it ever stopped early."""
    tests_run: int = 0
    tests_not_run: int = 0


Outcome = dict[str, ToolOutcome]


def outcome_of(claims: Sequence[Claim], partial: bool) -> Outcome:
    outcome = {}
    for alike in grouped(claims, tool_of):
        findings = [finding for claim in alike for finding in claim.findings]
        totals = [
            each for each in findings if isinstance(each, Totals) and (each.counts or each.complete or each.failed)
        ]
        failures = list(dict.fromkeys(each.name for each in findings if isinstance(each, Failure)))
        # Lines move with every edit, so a diagnostic is known by its file and its message.
        places = {
            (each.line, each.column, diagnostic_name(each)): None for each in findings if isinstance(each, Diagnostic)
        }
        diagnostics = [name for *_, name in places]
        counts = sum((Counter(each.counts) for each in totals), Counter[str]())
        too_many = len(failures) + len(diagnostics) > _MOST_REMEMBERED
        # Some runners count failures that they do not name.
        unnamed = counts["failed"] > 0 and not failures
        complete = not (partial or too_many or unnamed) and all(each.complete for each in totals)
        if totals or failures or diagnostics:
            outcome[tool_of(alike[0])] = ToolOutcome(
                failures[:_MOST_REMEMBERED],
                diagnostics[:_MOST_REMEMBERED],
                complete_runs=len(totals) if complete else 0,
                tests_run=counts["passed"] + counts["failed"] + counts["error"],
                tests_not_run=sum(counts[name] for name in _NOT_RUN),
            )
    return outcome


def dump_outcome(outcome: Outcome) -> str:
    return json.dumps({tool: asdict(each) for tool, each in outcome.items()}, ensure_ascii=False)


def load_outcome(stored: str) -> Outcome:
    return {tool: ToolOutcome(**fields) for tool, fields in json.loads(stored).items()}


def tool_of(claim: Claim) -> str:
    return f"{claim.stream} {claim.parser}".strip()


def changes_between(now: Outcome, before: Outcome, succeeded: bool) -> dict[str, list[str]]:
    """`succeeded` is a whole output with exit 0 and no error, which is all that a content linter prints."""
    changes: dict[str, list[str]] = {"new": [], "fixed": [], "gone": [], "same": []}
    for tool, earlier in before.items():
        silent = ToolOutcome(complete_runs=earlier.complete_runs or 1) if succeeded and not earlier.failures else None
        if current := now.get(tool, silent):
            for kind, name in _changes(current, earlier):
                changes[kind].append(capped(name, _LONGEST_NAME))
    return changes


def compare(now: Outcome, before: Outcome, earlier_id: str, succeeded: bool) -> list[str]:
    changes = changes_between(now, before, succeeded)
    leads = {
        "new": f"new since {earlier_id}",
        "fixed": f"fixed since {earlier_id}",
        "gone": f"failed in {earlier_id} and not now, but fewer tests ran",
    }
    notes = [f"{lead}: {listed(changes[kind], _MOST_NAMED, '; ')}" for kind, lead in leads.items() if changes[kind]]
    if changes["same"]:
        notes.append(f"as in {earlier_id}: {len(changes['same'])} still failing")
    return notes


def _changes(now: ToolOutcome, before: ToolOutcome) -> Iterator[tuple[str, str]]:
    current, earlier = Counter(now.failures + now.diagnostics), Counter(before.failures + before.diagnostics)
    yield from (("same", name) for name in (current & earlier).elements())
    if before.complete_runs:
        yield from (("new", name) for name in current - earlier)
    if now.complete_runs >= max(before.complete_runs, 1):
        fewer_ran = now.tests_run < before.tests_run or now.tests_not_run > before.tests_not_run
        for name in earlier - current:
            some = f"{earlier[name] - current[name]} of {earlier[name]} × " if current[name] else ""
            yield "gone" if fewer_ran else "fixed", some + name


def diagnostic_name(diagnostic: Diagnostic) -> str:
    return " ".join(filter(None, (diagnostic.path, diagnostic.code, diagnostic.message[:200])))
