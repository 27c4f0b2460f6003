import pytest


@pytest.fixture
def shown(monkeypatch):
    """Collect what the teaching aids display."""
    bundles = []
    for module in ("figures", "quizzes", "source"):
        monkeypatch.setattr(
            f"mtlbook.teaching.{module}.display", lambda bundle, **_: bundles.append(bundle)
        )
    return bundles
