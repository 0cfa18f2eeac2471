"""What the programs that copy many files have in common."""

from collections import Counter
from collections.abc import Sequence

from brainexec.parsing import listed

_MOST_FOLDERS = 12


def by_folder(paths: Sequence[str]) -> str:
    """How many files each top folder received."""
    counts = Counter(f"{path.partition('/')[0]}/" if "/" in path else "./" for path in paths)
    return listed([f"{folder} {count}" for folder, count in counts.most_common()], _MOST_FOLDERS)
