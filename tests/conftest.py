import pytest

pytest.register_assert_rewrite("harness", "real_clients")

from harness import Home  # noqa: E402


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.fixture(scope="session")
def bad_afternoon(tmp_path_factory):
    """That scenario, recorded once from the real Claude Code. Tests share it, so they must only read."""
    recorded = Home(tmp_path_factory.mktemp("bad_afternoon"))
    recorded.truth = recorded.rig("bad_afternoon")
    recorded.ids = [result["session_id"] for result in recorded.truth["results"]]
    return recorded
