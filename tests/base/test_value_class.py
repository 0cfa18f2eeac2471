from dataclasses import asdict, field, replace

import pytest

from brainexec.base.value_class import keyword_value_class, value_class


@value_class
class Place:
    path: str
    line: int = 1
    seen: float = field(default=0, compare=False)
    key: str = field(default="", repr=False)


@keyword_value_class
class Range(Place):
    last: int


@value_class
class Nothing:
    pass


def test_equal_values_are_one_key():
    assert {Place("a.py", seen=1), Place("a.py", seen=2), Place("a.py", 2)} == {Place("a.py"), Place("a.py", 2)}
    assert {Nothing(), Nothing()} == {Nothing()}


def test_a_subclass_compares_its_own_fields_and_never_equals_its_base():
    assert Range("a.py", last=2) != Range("a.py", last=3)
    assert Range("a.py", last=2) != Place("a.py")
    assert Place("a.py") != Range("a.py", last=2)


def test_a_hidden_field_is_not_shown():
    assert repr(Place("a.py", key="hunter2")) == "Place(path='a.py', line=1, seen=0)"


def test_keyword_fields_take_no_position():
    with pytest.raises(TypeError):
        Range("a.py", 1, 0, "", 2)


def test_the_dataclass_functions_apply():
    assert asdict(replace(Place("a.py"), line=7)) == {"path": "a.py", "line": 7, "seen": 0, "key": ""}
