"""runs.db: the output of every run, its search index, the token ledger, and retention."""

from brainexec.archive.records import Booking, Hit, Pruned, Report, Run, Saving, SearchResult, Unparsed
from brainexec.archive.runs import Runs
from brainexec.archive.writer import RunWriter

__all__ = ["Booking", "Hit", "Pruned", "Report", "Run", "RunWriter", "Runs", "Saving", "SearchResult", "Unparsed"]
