"""What the testbed itself adds to a result, measured through a real `mpcbed up`."""

import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from statistics import median
from typing import Any

import httpx
import psutil

SUBMISSIONS = 7
AES = {"protocols": ["yao-fixed-key"], "workloads": ["aes128"]}


@contextmanager
def new_installation(folder: str | None = None) -> Iterator[httpx.Client]:
    with nullcontext(folder) if folder else tempfile.TemporaryDirectory() as data:
        command = [sys.executable, "-m", "mpcbed_cli", "up", "--port", "0", "--data", data]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as stack:
            try:
                assert stack.stdout
                url, token = stack.stdout.readline().split()[-1].split("/#token=")
                headers = {"Authorization": f"Bearer {token}"}
                with httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=60) as api:
                    yield api
            finally:
                stack.send_signal(signal.SIGINT)


def api_process() -> psutil.Process:
    ours = psutil.Process().children(recursive=True)
    # It skips the engines that end meanwhile.
    alive = psutil.process_iter(["cmdline"])
    [server] = [
        each for each in alive if each in ours and "uvicorn" in (each.info["cmdline"] or ())
    ]
    return server


def run(api: httpx.Client, spec: dict[str, Any]) -> tuple[str, float]:
    """The experiment's route, and the seconds until its events said that it had ended."""
    began = time.perf_counter()
    route = f"/experiments/{api.post('/experiments', json=spec).raise_for_status().json()['id']}"
    api.get(f"{route}/events")
    seconds = time.perf_counter() - began
    experiment = api.get(route).json()
    if experiment["run_statuses"] != {"ok": experiment["runs_planned"]}:
        raise RuntimeError(f"not every run was ok: {experiment['run_statuses']}")
    return route, seconds


def main() -> None:
    with new_installation() as api:
        one_run = AES | {"networks": ["lan"], "repetitions": 1}
        seconds = [run(api, one_run)[1] for _ in range(SUBMISSIONS)]
        print(
            f"One AES run on lan, from submission to done: median {median(seconds):.2f} s, "
            f"longest {max(seconds):.2f} s of {SUBMISSIONS}"
        )

        route, _ = run(api, AES | {"networks": ["eu-us"], "connections": ["warm"]})
        runs = api.get(f"{route}/trials/1/runs").json()["items"]
        ratios = [each["wall_ms"] / each["ideal_ms"] for each in runs]
        print(
            f"Warm AES on eu-us: median {median(each['wall_ms'] for each in runs):.1f} ms, "
            f"{median(ratios):.3f} × ideal_ms; worst {max(ratios):.3f} × of {len(runs)}"
        )


if __name__ == "__main__":
    main()
