import pytest

from knowledge import code_checks, services


@pytest.fixture
def write(db, monkeypatch):
    """Saves an article, published unless told otherwise."""
    monkeypatch.setattr(code_checks, "checkers", [])

    def article(slug, title, *, language="en", asked=False, **fields):
        fields = {"title": title, "status": "draft" if asked else "published", **fields}
        return services.create_article(fields, user=None, language=language, slug=slug, asked=asked)

    return article


@pytest.fixture
def notes(write):
    return {
        "lock": write(
            "lock",
            "Releasing a stuck state lock",
            question="A cancelled pipeline left the lock behind.",
            answer="Make sure that nobody is applying.\n\nThen run `terraform force-unlock` with the identifier.",
            errors=["Error: Error acquiring the state lock"],
            tags=["state"],
        ),
        "peering": write(
            "peering",
            "Subnet routes vanish after peering",
            question='```text\nError: creating Route (r-1234567): RouteAlreadyExists: The route "a" exists\n```',
            answer="Each `aws_route_table` owns its inline routes.",
            tags=["aws", "network"],
        ),
        "backup": write(
            "backup",
            "数据库备份保留多久",
            language="zh",
            answer="生产环境的快照保留三十天，由aws_db_instance.main配置。",
        ),
    }
