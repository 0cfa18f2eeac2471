import pytest

from brainexec.base.ending import Ending


@pytest.mark.parametrize(
    ("ending", "description"),
    [
        (Ending(0), "exit 0"),
        (Ending(None), "exit unknown"),
        (Ending(139, 11), "exit 139 (SIGSEGV)"),
        (Ending(227, 99), "exit 227 (signal 99)"),
        (Ending(143, 15, "timeout"), "timed out, exit 143 (SIGTERM)"),
        (Ending(0, stop="cancelled"), "cancelled, exit 0"),
        (Ending(None, stop="lost"), "lost: its server died"),
    ],
)
def test_ending_is_described_exactly(ending, description):
    assert ending.describe() == description
