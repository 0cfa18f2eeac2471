"""Many processes on one store, forked from a warm parent. Run as a script, since pytest's process has threads.

Each prints `id text` once the store has acknowledged it.
"""

import itertools
import os
import random
import signal
import sys
import time
import traceback

from brainexec import Brain, BrainError

PROCESSES, ROUNDS, KILLS = 16, 5, 200


def save_run(brain, text):
    return brain.compress("make", text).id


def save_memory(brain, text):
    try:
        return brain.index(text, kind="decision").id
    except BrainError as error:
        assert "locked" in str(error), error


def fork(work, *arguments):
    if pid := os.fork():
        return pid
    try:
        work(*arguments)
    except BaseException:
        traceback.print_exc()
    os._exit(0)


def acknowledge(id, text):
    os.write(1, f"{id} {text}\n".encode())


def together(folder):
    gate, opener = os.pipe()

    def work(name):
        os.close(opener)
        os.read(gate, 1)
        with Brain(folder) as brain:
            for number, save in itertools.product(range(ROUNDS), (save_run, save_memory)):
                text = f"process {name} saved {number}"
                # On a loaded machine a wait for the lock can run out. That is a refusal, and no loss.
                acknowledge(next(filter(None, (save(brain, text) for _ in range(20))), None), text)

    pids = [fork(work, name) for name in range(PROCESSES)]
    os.close(opener)
    for pid in pids:
        os.waitpid(pid, 0)


def killed(folder):
    def work(name, progress):
        brain = Brain(folder)
        store = brain.memory.library.project
        for number in itertools.count():
            os.write(progress, b".")
            text = f"process {name} saved {number}"
            acknowledge((save_run, save_memory)[(name + number) % 2](brain, text), text)
            if name % 5 == 1:
                store.backup.take(store.database)
            if name % 5 == 2:
                brain.runs.index_pending()
            if name % 10 == 3:
                brain.forget(save_memory(brain, f"process {name} forgot {number}"))

    chance = random.Random(1)
    for name in range(KILLS):
        steps, progress = os.pipe()
        pid = fork(work, name, progress)
        os.close(progress)
        # The first ones die while they create the stores. Waiting for the others keeps load from changing the test.
        for _ in range(1 if name < 20 else chance.choice((1, 2))):
            os.read(steps, 1)
        time.sleep(chance.uniform(0, 0.015))
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        os.close(steps)


if __name__ == "__main__":
    scenario, project = sys.argv[1:]
    with Brain(project, home=f"{project}-warming") as warming:
        save_run(warming, "warm")
        warming.forget(save_memory(warming, "warm"))
    {"together": together, "killed": killed}[scenario](project)
