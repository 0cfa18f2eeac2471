import pytest

from brainexec.memory.roles import is_for, role_of


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("senior-backend-engineer", "backend"),
        ("Back End Dev 2", "backend"),
        ("plugin:FrontendExpert", "frontend"),
        ("backend-auth", "backend-auth"),
        ("api-tester", "tests"),
        ("latest-news", "latest-news"),
        ("builder", "builder"),
        ("后端工程师", "backend"),
        ("测试", "tests"),
        ("general-purpose", None),
        ("", None),
    ],
)
def test_role_comes_from_whole_words_and_is_its_own_role(name, role):
    assert role_of(name, {}) == role_of(role, {}) == role


def test_aliases_of_the_settings_come_before_ours():
    aliases = {"payments": ["api", "支付"]}
    assert [role_of(name, aliases) for name in ("api-dev", "支付专家", "server")] == ["payments", "payments", "backend"]


def test_speciality_inherits_and_not_the_other_way():
    assert is_for(["backend"], "backend-auth")
    assert not is_for(["backend-auth"], "backend")
    assert is_for([], "frontend")
    assert is_for(["backend"], None)
