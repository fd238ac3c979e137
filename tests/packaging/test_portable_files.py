"""Files, locks and standard streams, under the refusals of Windows and in any locale."""

import errno
import json
import subprocess
import sys
from pathlib import Path

import pytest

import winnable
from support.fleet import compile_solver
from winnable.game.cards import deck_names
from winnable.library import outputs
from winnable.library.saving import KeptFile

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The imitation reads /proc.")

PROGRAM = [sys.executable, Path(__file__).with_name("like_windows.py")]
RUN = [*PROGRAM, "run", "agnes", "--processes", "1"]
NAME = "Donne été 日本"
DECKS = json.dumps({"name": NAME, "cards": deck_names(range(52))}).encode()


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    compile_solver()
    monkeypatch.chdir(tmp_path)


def run(*words, status=0, **options):
    done = subprocess.run([*RUN, *words], capture_output=True, timeout=180, **options)
    assert done.returncode == status, done.stderr.decode()
    return done


def deals_in(path):
    with winnable.Local(1) as local:
        return local.load(path).done


def test_a_run_writes_its_files_and_goes_on_from_them(tmp_path):
    for deals in (5, 9):
        done = run("--deals", str(deals), "--csv", "d.csv", "--save", "r.winnable")
        assert b"Refused" not in done.stderr
        assert deals_in("r.winnable") == len(Path("d.csv").read_bytes().splitlines()) - 1 == deals
    assert sorted(path.name for path in tmp_path.iterdir()) == ["d.csv", "r.winnable"]


def test_a_file_that_another_program_has_open_is_replaced_once_it_is_closed():
    Path("d.csv").write_text("old")
    with subprocess.Popen([*RUN, "--deals", "5", "--csv", "d.csv"], stderr=subprocess.PIPE) as job:
        with Path("d.csv").open():
            assert any(b"Refused" in line for line in job.stderr)
        job.communicate(timeout=60)
    assert job.returncode == 0
    assert Path("d.csv").read_text().startswith("deal,")


def test_a_file_that_cannot_be_replaced_is_reported_in_the_end(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(outputs, "OPEN_FILES_ARE_FIXED", True)
    monkeypatch.setattr(outputs, "PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(Path, "replace", refuse)
    with KeptFile("r.winnable") as file, pytest.raises(winnable.WinnableError, match="is denied"):
        file.write([b"new"])
    assert not list(tmp_path.iterdir())


def test_standard_input_is_read_and_standard_output_gets_the_bytes_of_a_file():
    run("--decks", "-", "--csv", "d.csv", input=DECKS)
    assert NAME in Path("d.csv").read_text("utf-8")
    assert run("--decks", "-", "--csv", "-", input=DECKS).stdout == Path("d.csv").read_bytes()


def test_the_file_behind_standard_input_is_not_overwritten():
    Path("d.jsonl").write_bytes(DECKS)
    with Path("d.jsonl").open() as file:
        done = run("--decks", "-", "--jsonl", "d.jsonl", stdin=file, status=2)
    assert b"named twice" in done.stderr


def test_a_second_run_is_refused_even_before_the_first_has_written(tmp_path):
    with KeptFile("r.winnable"):
        for _ in range(2):
            with pytest.raises(winnable.ConflictError, match="Another run"), KeptFile("r.winnable"):
                pass
    with KeptFile("r.winnable"):
        pass
    assert not list(tmp_path.iterdir())


def test_a_disk_without_locks_is_still_written_to(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    with KeptFile("r.winnable") as file:
        file.write([b"new"])
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_a_missing_folder_is_reported_and_not_made(tmp_path):
    with pytest.raises(winnable.InputError, match="Cannot write"), KeptFile("missing/r.winnable"):
        pass
    assert not list(tmp_path.iterdir())
