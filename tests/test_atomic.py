import os
import subprocess
import sys

import pytest

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import new_file, new_folder


@pytest.mark.parametrize("exists", [False, True])
def test_what_a_killed_run_left_is_removed_and_a_live_runs_is_not(tmp_path, exists):
    out = tmp_path / "out [1]"
    if exists:
        out.mkdir()
    script = f"""
import os, pathlib
from prince_fairseq.store.atomic import new_folder
with new_folder(pathlib.Path({str(out)!r})):
    os._exit(1)
"""
    subprocess.run([sys.executable, "-c", script])
    assert list(tmp_path.rglob(".*partial*"))
    with new_folder(out) as folder, new_file(folder / "a") as first:
        with new_file(folder / "a") as second:
            second.write_text("second")
        first.write_text("first")
    assert [path.name for path in tmp_path.rglob("*")] == [out.name, "a"]
    assert (out / "a").read_text() == "first"


def test_a_folder_that_exists_is_filled_in_place_as_a_mount_point_must_be(tmp_path):
    before = os.stat(tmp_path).st_ino
    with pytest.raises(PrinceError, match="No space left"), new_folder(tmp_path) as folder:
        (folder / "half").touch()
        raise RuntimeError("a library's words: No space left on device (os error 28)")
    with new_folder(tmp_path) as folder:
        (folder / "whole").touch()
    assert (os.listdir(tmp_path), os.stat(tmp_path).st_ino) == (["whole"], before)
