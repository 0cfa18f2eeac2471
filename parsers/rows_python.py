from brainexec.parsing import Parser

_PYTEST_LAST_WORDS = "passed failed skipped deselected warning warnings error errors rerun ran collected".split()

ROWS = (
    Parser(
        "tox", "python.tox", ["tox"], [": commands[", "  congratulations :)", "  evaluation failed :(", "_ summary _"]
    ),
    Parser("nox", "python.nox", ["nox"], ["nox > "]),
    Parser(
        "pytest",
        "python.pytest",
        ["pytest", "py.test"],
        ["test session starts", "test summary info", "%]", *(f"{word} in " for word in _PYTEST_LAST_WORDS)],
    ),
    Parser("coverage", "python.coverage", ["coverage report"], [" Stmts ", "TOTAL "]),
    Parser(
        "django",
        "python.django",
        ["django-admin"],
        [" test database for alias ", "Running migrations:", "System check identified "],
    ),
    Parser(
        "unittest",
        "python.unittest",
        ["unittest"],
        [" tests in ", " test in ", "FAIL: test", "ERROR: test", ") ... ok"],
    ),
    Parser("rspec", "misc.rspec", ["rspec"], [" examples, ", " example, "]),
    Parser("minitest", "misc.minitest", cues=[" assertions, "]),
    Parser("phpunit", "misc.phpunit", ["phpunit"], ["Sebastian Bergmann", ", Assertions: ", "OK ("]),
)
