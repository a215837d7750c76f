import pytest


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty repository as the working folder, with no wishes about colour."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path
