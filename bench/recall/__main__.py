"""python -m bench.recall"""

import argparse
import statistics
from collections.abc import Sequence

from bench.recall import cases, measuring
from bench.recall.measuring import Answer

_SMALL_STORES = (1, 5, 30)
_LARGE_STORES = (5_000, 50_000)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.recall", description="Measure the recall of memories.")
    parser.add_argument("--half", choices=cases.HALVES, help="measure only this half")
    parser.add_argument("--misses", action="store_true", help="list the tuning half's wrong answers")
    parser.add_argument("--small", action="store_true", help="also measure stores of 1, 5 and 30 entries")
    parser.add_argument("--speed", action="store_true", help="also time stores of 5,000 and 50,000 entries")
    options = parser.parse_args()
    notes = cases.notes()
    for half in [options.half] if options.half else cases.HALVES:
        prompts = cases.prompts(half)
        answers = measuring.answers(notes, prompts)
        print(f"{half}, {len(notes)} entries: {_totals(answers)}")
        if options.misses and half == "tuning":
            _print_misses(answers)
        for size in _SMALL_STORES if options.small else ():
            print(f"{half}, stores of {size}: {_totals(measuring.answers_of_small_stores(notes, prompts, size))}")
    for size in _LARGE_STORES if options.speed else ():
        median = measuring.milliseconds_for_a_prompt(notes, cases.prompts("tuning"), size)
        print(f"{size} entries: {median:.1f} ms a prompt")


def _totals(answers: Sequence[Answer]) -> str:
    relevant = [answer for answer in answers if answer.prompt.wanted]
    silences = [not answer.shown for answer in answers if not answer.prompt.wanted]
    recalls = [answer.recall for answer in relevant]
    lines = statistics.mean(len(answer.shown) for answer in relevant)
    return f"recall at 5 {_share(recalls)}, silence {_share(silences)}, {lines:.1f} lines for a relevant prompt"


def _share(scores: Sequence[float]) -> str:
    return f"{statistics.mean(scores):.1%} ({sum(scores):g}/{len(scores)})"


def _print_misses(answers: Sequence[Answer]) -> None:
    for answer in answers:
        is_wrong = answer.recall < 1 if answer.prompt.wanted else answer.shown
        if is_wrong:
            print(f"  {answer.prompt.text} (wanted: {' '.join(answer.prompt.wanted) or 'nothing'})")
            for note in answer.shown:
                print(f"      {note.key}: {note.text}")


if __name__ == "__main__":
    main()
