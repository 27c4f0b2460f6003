"""The package as someone gets it who has no checkout."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from uv import find_uv_bin

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[1]


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(params=["wheel", "git"])
def scripts(request, tmp_path):
    """Install the working tree in a new environment, then delete what it was installed from."""
    source, uv = tmp_path / "source", find_uv_bin()
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    if request.param == "wheel":
        run(uv, "build", "--quiet", cwd=source)  # by way of the source distribution
        (package,) = source.glob("dist/*.whl")
    else:
        run("git", "init", "-q", cwd=source)
        run("git", "add", ".", cwd=source)
        run("git", "-c", "user.name=a", "-c", "user.email=a", "commit", "-qm", "All", cwd=source)
        package = f"git+{source.as_uri()}"
    run(uv, "venv", "--quiet", "--python", sys.executable, "env", cwd=tmp_path)
    run(uv, "pip", "install", "--quiet", "--python", "env", package, cwd=tmp_path)
    shutil.rmtree(source)
    return tmp_path / "env" / "bin"


def test_copy_and_lab_work_and_keep_the_readers_edits(scripts, lab, tmp_path):
    run(scripts / "mtlbook", "copy", "my-mtlbook", cwd=tmp_path)
    folder = tmp_path / "my-mtlbook"
    chapters = {path.name for path in ROOT.glob("notebooks/*.ipynb")}
    assert {path.name for path in folder.glob("*.ipynb")} == chapters
    run(scripts / "jupyter", "execute", "00_tour.ipynb", cwd=folder)

    edited, deleted = sorted(folder.glob("*.ipynb"))[:2]
    edited.write_text("mine")
    deleted.unlink()
    with lab(scripts / "mtlbook") as address:
        listing = urlsplit(address)._replace(path="/api/contents").geturl()
        with build_opener(ProxyHandler({})).open(listing, timeout=30) as response:
            assert {entry["name"] for entry in json.load(response)["content"]} >= chapters
    assert edited.read_text() == "mine"
