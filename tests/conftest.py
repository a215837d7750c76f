import pytest


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty repository as the working folder, with no variables that steer the output."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    for name in ("NO_COLOR", "FORCE_COLOR", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path
