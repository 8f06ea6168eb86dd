"""Real processes, stopped midway."""

import signal
import subprocess
import sys
import time

import pytest

import stressdsl

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")

STUDY = """use staubs2014; con staubs2014
pattern Iterative(type in {trochee, iamb}) { feet type from left; primary rightmost }
learner { data = 3000 }
study { chains = 20; generations = 3; budget = 5000; tolerance = 0.001 }
study { observed = { Iterative(trochee): 3, Iterative(iamb): 1 } }
"""
SCRIPT = "import stressdsl, sys; stressdsl.simulate(sys.argv[1], out=sys.argv[2], jobs=1)"


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, "the run ended before it could be stopped"
        time.sleep(0.01)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def study(tmp_path):
    (tmp_path / "study.stress").write_text(STUDY)
    return tmp_path / "study.stress"


def assert_resumes_as_if_unbroken(study, folder, monkeypatch):
    from stressdsl.simulation.storage.folder import ResultFolder

    kept = {path.stem for path in folder.glob("batches/*.npz")}
    save, computed = ResultFolder.save, []
    monkeypatch.setattr(
        ResultFolder, "save", lambda self, name, rows: (computed.append(name), save(self, name, rows))
    )
    resumed = stressdsl.simulate(study, out=folder)
    assert kept and not kept & set(computed)
    assert stressdsl.simulate(study, seed=resumed.seed, out=folder.with_name("unbroken")) == resumed
    assert contents(folder) == contents(folder.with_name("unbroken"))


def test_a_killed_run_resumes_with_its_own_seed(study, tmp_path, monkeypatch):
    process = subprocess.Popen([sys.executable, "-c", SCRIPT, study, tmp_path / "out"])
    wait_until(lambda: len(list(tmp_path.glob("out/batches/*.npz"))) >= 3, process)
    process.kill()
    process.wait()
    with pytest.raises(stressdsl.StressError, match="not finished"):
        stressdsl.open_results(tmp_path / "out")
    assert_resumes_as_if_unbroken(study, tmp_path / "out", monkeypatch)


def test_a_run_that_cannot_write_says_so_and_resumes(study, tmp_path, monkeypatch):
    def limit_file_size():  # room for a batch, but not for the table of learners
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    stressdsl.simulate(
        study, trials=1, data=1
    )  # so that the kernel cache need not be written under the limit
    command = [sys.executable, "-m", "stressdsl", "simulate", study, "--out", tmp_path / "out"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size)
    assert result.returncode == 1
    assert "cannot write" in result.stderr and "Traceback" not in result.stderr
    assert_resumes_as_if_unbroken(study, tmp_path / "out", monkeypatch)


def test_ctrl_c_stops_a_run_that_would_take_hours(study, tmp_path):
    command = [
        sys.executable,
        "-m",
        "stressdsl",
        "simulate",
        study,
        "--trials",
        "100000000",
        "--out",
        tmp_path / "out",
    ]
    process = subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        wait_until(lambda: any(tmp_path.glob("out/batches/*.npz")), process)
        process.send_signal(signal.SIGINT)
        message = process.communicate(timeout=60)[1]
    finally:
        process.kill()
    assert (process.returncode, message.strip()) == (130, "Stopped.")
