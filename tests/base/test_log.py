from brainexec.base.log import LOG_NAME, MAX_LOG_BYTES, log_fault


def test_traceback_is_logged_masked_and_owner_only(home):
    token = "ghp" + "_" + "aB3" * 12
    try:
        raise ValueError(f"refused {token}")
    except ValueError as error:
        log_fault(home, f"parsing {token}", error)
    text = (home / LOG_NAME).read_text()
    assert "parsing [masked:github]\nTraceback" in text
    assert "ValueError: refused [masked:github]" in text
    assert (home / LOG_NAME).stat().st_mode & 0o777 == 0o600


def test_users_patterns_apply_and_broken_settings_do_not_stop_the_log(home):
    home.mkdir()
    (home / "config.toml").write_text("[secrets]\npatterns = ['acme-\\d+']")
    log_fault(home, "first", ValueError("acme-42"))
    (home / "config.toml").write_text("[")
    log_fault(home, "second \ud800", ValueError())
    text = (home / LOG_NAME).read_text()
    assert "ValueError: [masked:custom]" in text
    assert "second" in text


def test_log_stays_under_its_cap_and_keeps_the_newest(home):
    for number in range(80):
        log_fault(home, f"fault {number}", ValueError("long " * 5000))
    assert sum(path.stat().st_size for path in home.iterdir()) <= 2 * MAX_LOG_BYTES
    assert "fault 79" in (home / LOG_NAME).read_text()


def test_unusable_home_is_silent(tmp_path, capfd):
    (tmp_path / "file").touch()
    log_fault(tmp_path / "file", "anything", ValueError())
    assert capfd.readouterr() == ("", "")
