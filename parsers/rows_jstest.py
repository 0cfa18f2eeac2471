from brainexec.parsing import Parser

ROWS: tuple[Parser, ...] = (
    Parser("istanbul", "js.istanbul", cues=("% Stmts |", "% Funcs |", "line % |")),
    Parser("vitest", "js.vitest", ("vitest",), (" RUN  v", " DEV  v", " Test Files  ", "⎯ Failed ")),
    Parser("jest", "js.jest", ("jest",), ("Test Suites: ", "Tests:       ", "PASS ", "FAIL ")),
    Parser("node-test", "js.node_spec", cues=("ℹ tests ", "ℹ duration_ms ", "✖ failing tests:", "✔ ", "✖ ")),
    Parser("mocha", "js.mocha", ("mocha",), (" passing (",)),
    Parser("playwright", "js.playwright", ("playwright test",), (" worker", " › ")),
    Parser("bun-test", "js.bun_test_runner", ("bun test",), ("bun test v", " across ")),
    Parser("ava", "js.ava", ("ava",), (" test passed", " tests passed", " test failed", " tests failed")),
    Parser("tap", "js.tap", ("bats", "prove", "tape"), ("TAP version 1", "1..", "Files=")),
)
