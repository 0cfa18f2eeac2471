from brainexec.parsing import Parser

ROWS = (
    Parser(
        "pre-commit",
        "python.pre_commit",
        commands=("pre-commit", "prek"),
        cues=("- hook id: ", "...Passed", ")Skipped"),
    ),
    Parser("tsc", "js.tsc", commands=("tsc", "vue-tsc", "tsgo"), cues=("error TS", ". Watching for file changes")),
    Parser(
        "eslint",
        "js.eslint",
        commands=("eslint", "eslint_d"),
        cues=("  error  ", "  warning  ", "ESLint: ", " [Error/", " [Warning/", ", Error - ", ", Warning - "),
    ),
    Parser("stylelint", "js.stylelint", commands=("stylelint",), cues=("  ✖  ", "  ⚠  ")),
    Parser("oxlint", "js.oxlint", commands=("oxlint",), cues=(" warnings and ", " warning and ")),
    Parser("biome", "js.biome", commands=("biome",), cues=(" ━━━━━", ". No fixes applied.", ". Fixed ")),
    Parser(
        "prettier",
        "js.prettier",
        commands=("prettier",),
        cues=("Checking formatting...", "Code style issues", "ms (unchanged)", "[error] "),
    ),
    Parser("black", "python.black", commands=("black",), cues=("Oh no! 💥", "All done! ✨")),
    Parser(
        "ruff",
        "python.ruff",
        commands=("ruff",),
        cues=("--> ", "[*] ", " error.", " errors.", " remaining).", "Would reformat: ", " would be reformatted"),
    ),
    Parser(
        "mypy",
        "python.mypy",
        commands=("mypy", "dmypy"),
        cues=(": error: ", " source file", "prevented further checking"),
    ),
    Parser(
        "pyright",
        "python.pyright",
        commands=("pyright", "basedpyright"),
        cues=(" - error: ", " - warning: ", " information", " notes"),
    ),
    Parser("pylint", "python.pylint", commands=("pylint",), cues=("************* Module ", "Your code has been rated")),
    Parser("flake8", "python.flake8", commands=("flake8", "pycodestyle"), cues=(": E", ": F", ": W")),
    Parser(
        "sphinx",
        "python.sphinx",
        commands=("sphinx-build", "sphinx"),
        cues=("Running Sphinx v", "reading sources... [", "The HTML pages are in "),
    ),
    Parser(
        "mkdocs",
        "python.mkdocs",
        commands=("mkdocs",),
        cues=("Building documentation to directory", " in strict mode!"),
    ),
    Parser("rubocop", "misc.rubocop", commands=("rubocop",), cues=(" inspected, ", ": C: ", ": W: ")),
    Parser("shellcheck", "misc.shellcheck", commands=("shellcheck",), cues=("^ SC", "- SC", " [SC")),
    Parser("golangci-lint", "go.golangci_lint", commands=("golangci-lint",), cues=(".go:",)),
)
