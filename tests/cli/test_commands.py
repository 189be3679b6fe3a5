"""`serve` and `generate` as real processes on the embedded database."""

import re
import signal
import subprocess
import sys
import zipfile

import httpx
import psutil
import pytest

COMMAND = [sys.executable, "-m", "makeready"]


def makeready(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture
def serve(data_dir):
    started = []

    def start():
        command = [*COMMAND, "serve", "--port", "0", "--data-dir", data_dir]
        started.append(process := subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        said = []
        for line in process.stderr:
            said.append(line)
            if found := re.search(r"http://[\d.]+:\d+", line):
                return process, found[0]
        raise AssertionError("".join(said))

    yield start
    for process in started:
        process.terminate()
        process.communicate()


def test_generate_and_batch_show_their_steps_and_leave_nothing_running(data_dir, tmp_path):
    brief = "Medical Student Banner. Add a picture of a poodle"
    done = makeready("generate", brief, "-o", tmp_path / "banner.svg", "--data-dir", data_dir)
    assert done.returncode == 0, done.stderr
    assert all(step in done.stderr for step in ("Intent", "Pattern", "Iteration 1", "Left out", "Passed"))
    assert 'aria-label="Medical Student"' in (tmp_path / "banner.svg").read_text()
    (table := tmp_path / "names.csv").write_text("Headline,Notes\nAda,x\n,y\n")
    design = re.search(r"[\da-f-]{36}", done.stderr.partition("Its id")[2])[0]
    done = makeready("batch", design, table, "--ignore", "notes", "-o", tmp_path / "all.zip", "--data-dir", data_dir)
    assert (done.returncode, "Row 3, " in done.stderr) == (1, True), done.stderr
    assert zipfile.ZipFile(tmp_path / "all.zip").namelist() == ["row-2.png", "manifest.csv", "contact-sheet.jpg"]
    assert not (data_dir / "postgres" / "postmaster.pid").exists()


def test_serve_survives_a_kill_shares_its_database_and_stops_cleanly(serve, data_dir, tmp_path):
    killed, _ = serve()
    children = psutil.Process(killed.pid).children(recursive=True)
    killed.kill()
    process, url = serve()

    words = " ".join(["remarkable"] * 60)
    output = tmp_path / "strip.png"
    failed = makeready(
        "generate", "Sale", "--format", "mobile-banner", "--headline", words, "-o", output, "--data-dir", data_dir
    )
    assert (failed.returncode, "Failed." in failed.stderr) == (1, True)
    assert output.read_bytes().startswith(b"\x89PNG")
    assert httpx.get(f"{url}/readyz", trust_env=False).json()["notifications"] == "listening"

    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.stderr.read()
    assert process.wait() == 0
    assert not (data_dir / "postgres" / "postmaster.pid").exists()
    assert not [child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([""], "The prompt is empty"),
        (["Sale", "-o", "sale.doc"], "Name an .svg"),
        (["Sale", "--text", "sky"], "not a colour"),
        (["Sale", "-o", "x" * 300 + ".svg"], "File name too long"),
    ],
)
def test_bad_input_is_one_line_and_starts_nothing(tmp_path, arguments, message):
    refused = makeready("generate", *arguments, "--data-dir", tmp_path / "unused")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert message in refused.stderr
    assert not (tmp_path / "unused").exists()
