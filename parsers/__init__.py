"""The parser table. Among parsers that were found in the same way, earlier rows claim their lines first."""

from . import rows_compiled, rows_git, rows_jstest, rows_jstools, rows_lint, rows_managed, rows_ops, rows_python

PARSERS = (
    *rows_git.ROWS,
    *rows_jstest.ROWS,
    *rows_python.ROWS,
    *rows_compiled.ROWS,
    *rows_lint.ROWS,
    *rows_jstools.ROWS,
    *rows_managed.ROWS,
    *rows_ops.ROWS,
)
