import pytest
import yaml

from tests.workflow.tiny import TINY


@pytest.fixture(scope="session")
def built(tmp_path_factory, command):
    folder = tmp_path_factory.mktemp("my work")
    (folder / "tiny.yaml").write_text(yaml.safe_dump(TINY))
    done = command(folder, "run", "reproduce-all", "--experiment", "tiny.yaml")
    assert done.returncode == 0, done.stderr
    (folder / "stdout").write_text(done.stdout)
    (folder / "stderr").write_text(done.stderr)
    return folder


@pytest.fixture
def results(built):
    return built / "results/tiny"
