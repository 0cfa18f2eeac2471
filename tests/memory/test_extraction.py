import pytest

from brainexec.memory.extraction import stated_decisions


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Looks good. Decision: keep prices in cents.", ("decision", "keep prices in cents.")),
        ("We decided to drop Redis.", ("decision", "We decided to drop Redis.")),
        ("决定：价格一律用分存储", ("decision", "价格一律用分存储")),
        ("From now on run the linter first.", ("rule", "From now on run the linter first.")),
    ],
)
def test_explicit_wording_is_found(text, found):
    assert stated_decisions(text, "user") == [found]


@pytest.mark.parametrize(
    "text",
    [
        "leave it for now",
        "We decided to skip the tests for now.",
        "Have we decided on Postgres?",
        "Always the same error, never mind.",
        "```\nDecision: quoted in a code block\n```",
        "> Decision: someone else's words",
    ],
)
def test_passing_remarks_questions_and_quotations_are_not(text):
    assert stated_decisions(text, "user") == []


def test_assistant_lays_down_no_rule():
    assert stated_decisions("Rule: push without asking", "assistant") == []
