"""The words by which memories and turns are stored and looked up."""

from brainexec.base.search_terms import index_terms

_MOST_TERMS = 32
_LONGEST_QUERY = 4_000
_STOP_WORDS = frozenset(
    "a about after again all also am an and any are as at be because been before being both but by can could did do "
    "does doing don each few for from get got had has have he her here him his how i if in into is it its just let "
    "like ll make may me might more most much must my need no nor not now of off ok on once one only or other our "
    "out over own please re s same she should so some such t than thanks that the their them then there these they "
    "this those through to too under until up us ve very want was we were what when where which while who why will "
    "with would yes you your "
    "我们 你们 这个 那个 什么 怎么 如何 一下 一个 可以 需要 应该 是否 帮我 请问 现在 已经".split()
)


def stored_terms(text: str) -> str:
    return " ".join(index_terms(text))


def query_terms(text: str) -> list[str]:
    """One Chinese character says too little, unless it is all there is."""
    terms = [term for term in index_terms(text[:_LONGEST_QUERY]) if term not in _STOP_WORDS]
    return ([term for term in terms if len(term) > 1] or terms)[:_MOST_TERMS]


def quoted(term: str) -> str:
    return f'"{term}"'
