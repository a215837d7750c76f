import shutil
from pathlib import Path

import pytest


@pytest.fixture
def files(project):
    """The project holds the files that the real libraries wrote."""
    shutil.copytree(Path(__file__).with_name("files"), project, dirs_exist_ok=True)
    return project
