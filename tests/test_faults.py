"""Each fault gives one clear line or a right result."""

import resource
import signal
import subprocess
import sys
import zipfile

import pytest
from support import SAMPLE, TINY, metrics_of, run_cli, subrip, talk, train, write, write_csv
from talkies import Library, UnreadableError, read_file

TALKIES = [sys.executable, "-c", "from talkies.cli import main; main()"]


def with_little_room(size, *arguments):
    """Writes past `size` bytes fail, as they do on a full disk."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    done = subprocess.run([*TALKIES, *arguments], preexec_fn=limit, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert done.stderr.splitlines()[-1].startswith("Error: ")


def test_a_full_disk_stops_training_which_then_resumes(tmp_path):
    with_little_room(10**6, "train", *TINY, "trainer.max_steps=2", f"hydra.run.dir={tmp_path}")
    assert metrics_of(train(tmp_path, f"resume={tmp_path}"))["training"]["steps"] == 2


@pytest.mark.parametrize("size", [30_000, 2_000_000])
def test_a_full_disk_stops_indexing_which_then_resumes(tmp_path, size):
    with_little_room(size, "index", SAMPLE, "--out", tmp_path)
    assert run_cli("index", SAMPLE, "--out", tmp_path).exit_code == 0
    assert len(Library(tmp_path).works) == 56


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("model.c=-1", "cannot be below 0"),
        ("model.c=0", "must be above 0"),
        ("model.c=high", "valid number"),
        ("trainer.lr=fast", "trainer.lr is 'fast'"),
        ("+model.cc=1", "unexpected keyword argument 'cc'"),
        ("cleaning.ocr=perhaps", "valid boolean"),
        ("model._target_=talkies.nowhere", "cannot be imported"),
        ("model=tiling", "not a model for this task"),
    ],
)
def test_a_mistyped_setting(tmp_path, option, message):
    with pytest.raises(SystemExit, match=message):
        train(tmp_path, option)


@pytest.mark.parametrize("experiment", ["segment_words", "segment_tiling", "search_static"])
def test_a_corpus_of_three_files(tmp_path, experiment):
    for name in "abc":
        write(tmp_path / f"films/{name}.srt", subrip(talk("sea", 30, name)))
    with pytest.raises(SystemExit, match="the corpus has only"):
        train(tmp_path / "run", f"+experiment={experiment}", f"data.path={tmp_path}/films")


def test_a_truncated_checkpoint(neural_run, tmp_path):
    write(tmp_path / "old/config.yaml", (neural_run / "config.yaml").read_text())
    write(
        tmp_path / "old/checkpoints/last.safetensors", (neural_run / "checkpoints/last.safetensors").read_bytes()[:9999]
    )
    with pytest.raises(SystemExit, match="Cannot load the checkpoint"):
        train(tmp_path / "old", f"resume={tmp_path}/old")


def test_a_table_with_a_bad_rating_names_its_line(tmp_path):
    table = write_csv(tmp_path / "ease.csv", "text,bt_easiness", [["Fine.", "1"], ["Not so.", "n/a"]])
    with pytest.raises(SystemExit, match="line 3"):
        train(tmp_path / "run", "+experiment=level_formulas", f"data.path={table}")


def test_an_endless_sentence_and_a_huge_archive_are_refused(tmp_path):
    with pytest.raises(UnreadableError, match="limit of 500,000 characters"):
        read_file(write(tmp_path / "endless.txt", "and so on " * 60_000))
    with zipfile.ZipFile(tmp_path / "huge.zip", "w") as archive:
        archive.writestr("film.srt", subrip(["Hi."]))
        archive.infolist()[0].file_size = 17 * 2**30
    with pytest.raises(UnreadableError, match="limit of 16 GB"):
        read_file(tmp_path / "huge.zip")
