from brainexec.parsing import Parser

ROWS = (
    Parser("python-trace", "traces.python", cues=('File "',), late=True),
    Parser("rust-trace", "traces.rust", cues=(" panicked at ",), late=True),
    Parser("go-trace", "traces.go", cues=("goroutine ",), late=True),
    Parser("java-trace", "traces.java", cues=("\tat ", "  at "), late=True),
    Parser("node-trace", "traces.node", cues=("  at ",), late=True),
)
