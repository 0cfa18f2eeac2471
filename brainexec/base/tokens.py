"""An estimate of what a text costs a model."""


def estimate_tokens(text: str) -> int:
    return (len(text.encode(errors="replace")) + 2) // 3
