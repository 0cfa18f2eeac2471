"""Wrong types, unusable output streams, and what fuzzing found."""

import subprocess

import pytest

from brainexec import Brain, BrainError
from brainexec.actions.reporting import report_text
from tests.support import BRAINEXEC


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda brain: brain.execute("touch ran", timeout=None), "timeout must be a number, not None"),
        (lambda brain: brain.execute(["touch", "ran"]), "command must be str, not a list of str"),
        (lambda brain: brain.batch_execute("touch ran"), "commands must be a list of str, not str"),
        (lambda brain: brain.batch_execute(["touch ran", 3]), "not a list of str and int"),
        (lambda brain: brain.compress("make", ["text"]), "output must be str or bytes or a list of bytes"),
        (lambda brain: brain.read(3), "id must be str, not int"),
        (lambda brain: brain.search("a", limit="5"), "limit must be int, not str"),
        (lambda brain: brain.index("a", roles="qa"), "roles must be a list of str, not str"),
        (lambda brain: Brain(3), "folder must be str or Path or None, not int"),
    ],
)
def test_wrong_type_is_named_before_anything_is_done(brain, folder, call, message):
    with pytest.raises(BrainError, match=message):
        call(brain)
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("redirection", "complaint"),
    [
        ("> /dev/full", "Error: cannot print: No space left on device\n"),
        (">&-", "Error: cannot print: stdout is closed\n"),
    ],
)
def test_unusable_stdout_is_named_without_a_traceback(folder, redirection, complaint):
    command = ["sh", "-c", f'"$@" search needle {redirection}', "sh", *BRAINEXEC]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, complaint)


def test_batch_masks_the_queries_that_it_repeats(brain):
    token = "ghp_" + "Zk81Lq0PwXv7Rt3YbNc5Md2HsJ9fGa4UeK6o"
    assert "? [masked:github]\n" in brain.batch_execute(["true"], queries=[token]).text


def test_one_run_is_counted_in_the_singular(brain):
    brain.execute("true")
    assert "in 1 run\n" in report_text(brain.stats())
