"""`tiercel train asr`, with its real worker, in a home that has never seen the release."""

import json
import signal
import time

import psutil

from tests.builders.recognisers import tiny_ctc
from tests.builders.runs import record
from tests.system.conftest import Command
from tests.system.test_recovery import query

STEPS = 10
OTHER_STAGES = 5


def wait_for_a_save(home):
    """Training is the fourth job, and each save hands on to a new one."""
    deadline = time.monotonic() + 180
    while not query(home, "SELECT id FROM corpus_job WHERE kind = 'train' AND id > 5"):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_killed_run_goes_on_from_its_last_save(tiercel, archive, out, home, tmp_path):
    record(archive, 3)
    builder = Command(tmp_path / "first-home", tmp_path)
    assert builder.run(*builder.building(archive, out), "--only", "labelled").returncode == 0
    tiny_ctc(tmp_path / "tiny")
    command = ["train", "asr", out.name, "--model", "tiny", "--steps", STEPS, "--batch-size", 1]
    command += ["--threads", 1, "--set", "dev_checks=1", "--save-every", 1e-9, "--json"]

    with tiercel.start(*command) as first:
        wait_for_a_save(home)
        for process in [*psutil.Process(first.pid).children(), first]:
            process.send_signal(signal.SIGKILL)
    [(before,)] = query(home, "SELECT training FROM experiments_run")
    second = tiercel.run(*command, "--out", "kept")

    report, earlier = json.loads(second.stdout), json.loads(before)["curve"]
    [(jobs,)] = query(home, "SELECT max(id) - min(id) + 1 FROM corpus_job")
    assert second.returncode == 0
    assert 0 < jobs - OTHER_STAGES <= STEPS - 2  # a job for each step that was left
    assert "Run 1: tiny on mdw, resumed" in second.stderr
    assert [point["step"] for point in report["curve"]] == list(range(1, STEPS + 1))
    assert report["curve"][: len(earlier)] == earlier
    assert report["cer_before"] > 0 and report["cer_after"] > 0
    assert (tmp_path / "kept" / "model.safetensors").exists()
    assert list((home / "runs").iterdir()) == []
