"""The logs are written from each service's marks, as its public logs show them."""

import re

import pytest

from tests.cases import reply

ERASE = "\r\x1b[0K"
SETUP = [f"Fetched package-{number} in {number % 9}s" for number in range(150)]
PROGRESS = [f"Rendering page {number} of 400" for number in range(400)]
REASON = ["Links that lead nowhere:", "  docs/setup.html -> ../pricing.html", "  docs/faq.html -> /old/contact"]


def github(*steps):
    lines = ["Complete job name: site"]
    for command, printed, code in steps:
        lines += [f"##[group]Run {command}", command, "shell: /usr/bin/bash -e {0}", "##[endgroup]", *printed]
        lines += [f"##[error]Process completed with exit code {code}."] * bool(code)
    lines += ["Post job cleanup.", "Cleaning up orphan processes"]
    return "".join(f"2026-03-02T10:00:00.1234567Z {line}\n" for line in lines)


def travis(*steps):
    text = f"travis_fold:start:system_info{ERASE}\x1b[33;1mBuild system information\x1b[0m\r\n"
    for command, printed, code in steps:
        text += f"travis_time:start:0a1b{ERASE}$ {command}\r\n" + "".join(f"{line}\r\n" for line in printed)
        text += f"travis_time:end:0a1b:start=1,finish=3,duration=2,event=script{ERASE}"
        text += f'\x1b[31;1mThe command "{command}" exited with {code}.\x1b[0m\r\n\r\n'
    return text + "Done. Your build exited with 1.\r\n"


def gitlab(*steps):
    lines = ["\x1b[0KRunning with gitlab-runner 17.4.0", f"section_start:17:step_script{ERASE}Executing step_script"]
    for command, printed, _ in steps:
        lines += [f"\x1b[32;1m$ {command}\x1b[0;m", *printed]
    cleanup = f"section_end:18:step_script{ERASE}section_start:18:cleanup_file_variables[collapsed=true]{ERASE}"
    return "\n".join([*lines, f"{cleanup}Cleaning up project directory", "ERROR: Job failed: exit code 1", ""])


def azure(*steps):
    lines = []
    for command, printed, code in steps:
        lines += [f"##[section]Starting: {command}", "Task         : Command line", *printed]
        lines += [f"##[error]Bash exited with code '{code}'."] * bool(code) + [f"##[section]Finishing: {command}"]
    return "".join(f"2026-03-02T10:00:00.1234567Z {line}\n" for line in [*lines, "##[section]Starting: Finalize Job"])


def answer(log):
    return reply("./fetch-log", log)


def failing(service, printed):
    return answer(service(("./install", SETUP, 0), ("./check", printed, 1)))


every_service = pytest.mark.parametrize("service", [github, travis, gitlab, azure])


@every_service
def test_failed_step_is_named_and_the_others_are_folded(service):
    text = failing(service, PROGRESS + REASON)
    assert text.partition("\n")[0].endswith("failed at: ./check")
    assert "./install" in text
    assert not re.search("package-|travis_|section_|Task  ", text)
    assert len(text) < 1_500


@every_service
@pytest.mark.parametrize("position", [0, 200, 400])
def test_reason_without_an_error_word_is_kept(service, position):
    assert "\n".join(REASON) in failing(service, [*PROGRESS[:position], *REASON, *PROGRESS[position:]])


@every_service
def test_lines_around_an_error_are_quoted_although_they_look_alike(service):
    chunk = ["ERROR: totals differ", *(f"  row {number}: 1{number} against 2{number}" for number in range(6))]
    assert "\n".join(chunk) in failing(service, PROGRESS + chunk + PROGRESS)


def test_failure_that_a_parser_knows_keeps_its_wording():
    error = "src/cart.ts(4,7): error TS2322: Type 'string' is not assignable to type 'number'."
    text = failing(github, [*PROGRESS, error])
    assert text.count("not assignable") == 1
    assert error in text


def test_failures_too_long_to_quote_are_rendered_relative_to_the_checkout():
    folder = "/home/runner/work/shop/shop"
    errors = [f"{folder}/src/part{number}.c:3:1: error: unknown type name 'money'" for number in range(300)]
    text = failing(github, errors)
    assert f"(in {folder})" in text
    assert re.search(r"(?<!/)src/", text)


def test_error_in_an_earlier_step_is_shown_when_the_failed_one_only_reports():
    log = github(("./test", [*SETUP, "ERROR: ledger is out of balance", *SETUP], 0), ("./gate", ["see above"], 1))
    assert "ledger is out of balance" in answer(log)


@every_service
def test_step_that_fails_without_a_word_is_explained_by_the_one_before(service):
    assert "\n".join(REASON) in answer(service(("./check", PROGRESS + REASON, 0), ("test -e ok", [], 1)))


def test_commands_that_a_package_script_echoes_are_not_steps():
    text = failing(travis, [*REASON, "$ node report.js", "report written"])
    assert "failed at: ./check" in text
    assert REASON[1] in text


def test_travis_job_that_stalls_is_blamed_on_its_last_command():
    log = travis(("./install", SETUP, 0)).partition("Done.")[0]
    text = answer(log + "$ ./check\r\nwaiting for the database\r\nNo output has been received in the last 10m0s\r\n")
    assert "failed at: ./check" in text
    assert "waiting for the database" in text


def test_log_without_a_failed_step_claims_none_and_keeps_its_end():
    log = github(("./install", SETUP, 0), ("./check", PROGRESS + REASON, 0)).partition("Post job")[0]
    text = answer(log.rpartition("\n")[0])
    assert "failed" not in text
    assert "\n".join(REASON) in text


@every_service
def test_marks_do_not_overlap(service):
    log = service(("./install", [*SETUP, "ERROR: mirror is slow", *SETUP], 0), ("./check", PROGRESS + REASON, 1))
    bounds = [int(number) for span in re.findall(r"\[lines (\d+)-(\d+)", answer(log)) for number in span]
    assert bounds == sorted(set(bounds))
