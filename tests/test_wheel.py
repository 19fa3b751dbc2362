"""The package works from a wheel, away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

from support import ROOT

PROGRAM = """
import pathlib, sys, talkies, talkies.cli
home = pathlib.Path(talkies.__file__).parent
assert home.parent.name == "site", home
sample = str(home / "sample")
for arguments in (
    ["train", "+experiment=genre_tfidf", "hydra.run.dir=run"],
    ["report", "run", "--html", "board.html"],
    ["classify", sample, "--model", "run"],
    ["segment", sample],
    ["index", sample, "--out", "library"],
    ["search", "a sheriff", "--index", "library"],
):
    assert not talkies.cli.app(arguments, standalone_mode=False), arguments
"""


def test_a_wheel_holds_every_file_and_runs(tmp_path):
    tree = tmp_path / "tree"
    for name in ("src", "conf"):
        shutil.copytree(ROOT / name, tree / name, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info", ".*"))
    wanted = {f"talkies/{file.relative_to(tree)}".replace("/src/", "/") for file in tree.rglob("*") if file.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tree)
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=tree, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert wanted <= set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, check=True)
