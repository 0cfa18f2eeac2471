"""Removing forgotten text from the bytes of a store."""

from collections.abc import Collection

from brainexec.memory.store import Store
from brainexec.memory.turns import index_turn

_GONE = "[forgotten]"
_SHORTEST_TEXT = 12
"""Shorter text is too likely to occur in a conversation with another meaning."""


def erase(store: Store, texts: Collection[str]) -> None:
    """Conversations that quote the texts lose them too. Then the file is written anew, without what was deleted."""
    if not store.exists:
        return
    quotes = {line.strip() for text in texts for line in text.split("\n") if len(line.strip()) >= _SHORTEST_TEXT}
    with store.database.writing() as connection:
        for quote in sorted(quotes, key=len, reverse=True):
            for column in ("title", "summary"):
                connection.execute(
                    f"UPDATE sessions SET {column} = replace({column}, ?1, ?2) WHERE instr({column}, ?1)",
                    (quote, _GONE),
                )
            connection.execute("DELETE FROM deeds WHERE sort = 'task' AND instr(text, ?)", (quote,))
            changed = connection.execute(
                "UPDATE turns SET text = replace(text, ?1, ?2) WHERE instr(text, ?1) RETURNING number", (quote, _GONE)
            ).fetchall()
            for (number,) in changed:
                index_turn(connection, number)
        # FTS5 keeps a deleted row's words until its segments are merged.
        for table in ("entry_words", "turn_words"):
            connection.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    store.database.rewrite()
