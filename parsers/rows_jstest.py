from brainexec.parsing import Parser

ROWS: tuple[Parser, ...] = ()
