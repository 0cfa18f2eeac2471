"""The memory loop for an agent that has no hooks, in three calls: start, context and record.

`ask_model` stands in for your model. Everything happens in a temporary folder, with a store of its own.
"""

import tempfile
from pathlib import Path

from brainexec import Brain


def ask_model(messages: list[dict[str, str]]) -> str:
    for message in messages:
        print(f"{message['role']}: {message['content']}")
    return "I moved the rounding into total()."


class Agent:
    def __init__(self, brain: Brain) -> None:
        self.conversation = brain.conversation()
        self.messages = [{"role": "system", "content": f"You are a coding agent.\n{self.conversation.start()}"}]

    def ask(self, prompt: str) -> str:
        recalled = self.conversation.context(prompt)
        self.messages.append({"role": "user", "content": f"{prompt}\n{recalled}".strip()})
        answer = ask_model(self.messages)
        self.messages.append({"role": "assistant", "content": answer})
        self.conversation.record(prompt, answer)
        return answer


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch) / "shop"
        project.mkdir()
        with Brain(project, home=Path(scratch) / "store") as brain:
            brain.remember("Keep prices in whole cents", approve=True)
            agent = Agent(brain)
            # This is too late for the brief, so it comes with the prompt that it bears on.
            brain.remember("The invoice export rounds each line by itself", kind="note", approve=True)
            agent.ask("Why does the invoice export round differently?")
            print(f"\nFound later:\n{brain.search('moved the rounding').text}")


if __name__ == "__main__":
    main()
