from brainexec.parsing import Parser

ROWS: tuple[Parser, ...] = (
    Parser(
        "npm-install",
        "js.npm_install",
        ("npm install", "npm i", "npm ci", "npm add", "npm update", "npm uninstall", "npm remove"),
        (" packages in ", " package in ", "up to date in ", "npm warn ", "npm WARN ", "npm notice New "),
    ),
    Parser("npm-errors", "js.npm_errors", cues=("npm error", "npm ERR!")),
    Parser(
        "package-script",
        "js.package_script",
        ("npm", "pnpm", "yarn", "bun"),
        (
            "\n> ",
            "npm notice run ",
            "yarn run v",
            "yarn workspace",
            "ELIFECYCLE",
            "error Command failed",
            'error: script "',
            "Scope: ",
        ),
        late=True,
    ),
)
