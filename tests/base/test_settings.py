import re

import pytest

from brainexec.base.errors import BrainError
from brainexec.base.settings import Settings, load_settings


def load(folder, text):
    (folder / "config.toml").write_text(text)
    return load_settings(folder)


def test_missing_file_gives_the_defaults(home):
    assert load_settings(home) == Settings()


def test_given_values_replace_only_their_defaults(tmp_path):
    settings = load(tmp_path, "[reply]\nbudget = 900\n[shell]\ndeny = ['rm *']")
    assert (settings.reply.budget, settings.shell.deny) == (900, ("rm *",))
    assert settings.reply.content_budget == Settings().reply.content_budget


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[reply]\nbudgit = 900", "unknown setting reply.budgit (known: budget"),
        ("[reply]\nbudget = 1", "reply.budget must be a whole number of at least 500, not 1"),
        ("[archive]\nmax_mb = true", "archive.max_mb must be a whole number"),
        ("[shell]\ndeny = 'rm'", "shell.deny must be a list of strings"),
        ("[shell]\ndeny = [1]", "shell.deny must be a list of strings"),
        ("[shell]\nprogram = 1", "shell.program must be a string"),
        ("reply = 1", "reply must be a table"),
    ],
)
def test_faulty_setting_is_named(tmp_path, text, message):
    with pytest.raises(BrainError, match=re.escape(message)):
        load(tmp_path, text)
