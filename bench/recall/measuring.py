"""Loading notes into a real, temporary store and asking it as an agent's host would."""

import itertools
import random
import re
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.recall.cases import Note, Prompt
from brainexec import Brain
from brainexec.memory.entries import Content

_SHOWN_ID = re.compile(r"^- (?P<id>m\w+) \d{4}-", re.MULTILINE)
_TOP = 5
_DRAWS = 3


@dataclass(frozen=True, slots=True)
class Answer:
    prompt: Prompt
    shown: Sequence[Note]

    @property
    def recall(self) -> float:
        return sum(note.key in self.prompt.wanted for note in self.shown[:_TOP]) / len(self.prompt.wanted)


class Trial:
    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self._notes: dict[str | None, Note] = {}
        self._conversations = itertools.count()

    def load(self, notes: Sequence[Note]) -> None:
        for note in notes:
            roles, files = note.role.split(), note.file.split()
            self._notes[self.brain.remember(note.text, approve=True, kind=note.kind, roles=roles, files=files).id] = (
                note
            )

    def context(self, prompt: Prompt) -> str:
        name = f"trial-{next(self._conversations)}"
        return self.brain.conversation(name, agent=prompt.role or None).context(prompt.text)

    def ask(self, prompt: Prompt) -> Answer:
        return Answer(prompt, [self._notes[id] for id in _SHOWN_ID.findall(self.context(prompt))])


@contextmanager
def trial_of(notes: Sequence[Note]) -> Iterator[Trial]:
    with tempfile.TemporaryDirectory() as folder, Brain(folder, home=Path(folder, "home")) as brain:
        trial = Trial(brain)
        trial.load(notes)
        yield trial


def answers(notes: Sequence[Note], prompts: Sequence[Prompt]) -> list[Answer]:
    with trial_of(notes) as trial:
        return [trial.ask(prompt) for prompt in prompts]


def answers_of_small_stores(notes: Sequence[Note], prompts: Sequence[Prompt], size: int) -> list[Answer]:
    """The notes are dealt into stores of this size. Each is asked the prompts that it can answer, and some others."""
    chance = random.Random(size)
    dealt = chance.sample(list(notes), len(notes))
    irrelevant = [prompt for prompt in prompts if not prompt.wanted]
    found = []
    for start in range(0, len(dealt), size):
        held = dealt[start : start + size]
        relevant = [prompt for prompt in prompts if any(note.key in prompt.wanted for note in held)]
        if relevant:
            found += answers(held, relevant + chance.sample(irrelevant, min(_DRAWS * len(relevant), len(irrelevant))))
    return found


def milliseconds_for_a_prompt(notes: Sequence[Note], prompts: Sequence[Prompt], size: int) -> float:
    """The median, in a store filled with the notes' halves in random pairs, so that their words become common."""
    chance = random.Random(size)
    with trial_of(notes) as trial:
        with trial.brain.memory.library.project.editing() as editor:
            for _ in range(size - len(notes)):
                first, second = (note.text for note in chance.sample(list(notes), 2))
                editor.add(Content(text=f"{first[: len(first) // 2]} {second[len(second) // 2 :]}"))
        times = []
        for prompt in prompts:
            start = time.perf_counter()
            trial.context(prompt)
            times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)
