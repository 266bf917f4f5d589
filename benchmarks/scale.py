"""What the service costs at a usual size and at ten times that: trials, readers, and each run."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import pairwise
from statistics import median, quantiles
from typing import Any

import httpx

from benchmarks.copies import fill, installation_to_fill
from benchmarks.service import AES, api_process, new_installation, run
from benchmarks.tables import header, row

READING_S = 20
# As the experiment's page does while runs come in.
REFETCH_S = 2


@contextmanager
def growth_mb() -> Iterator[list[float]]:
    """Afterwards the list holds the most that the API's resident memory grew by."""
    server = api_process()
    before, growth, over = server.memory_info().rss, [0.0], threading.Event()

    def sample() -> None:
        while not over.wait(0.02):
            growth[0] = max(growth[0], (server.memory_info().rss - before) / 1e6)

    threading.Thread(target=sample).start()
    try:
        yield growth
    finally:
        over.set()


def submit(api: httpx.Client, spec: dict[str, Any]) -> str:
    return f"/experiments/{api.post('/experiments', json=spec).raise_for_status().json()['id']}"


def time_submitting() -> None:
    header("Trials", "Seconds", "The API's growth (MB)")
    for networks in (10, 100):
        workloads = [{"name": "add", "bits": list(range(1, 101))}]
        spec = AES | {"workloads": workloads, "networks": [{"rtt_ms": list(range(networks))}]}
        with new_installation() as api, growth_mb() as growth:
            began = time.perf_counter()
            route = submit(api, spec)
            seconds = time.perf_counter() - began
            row(
                f"{api.post(f'{route}/cancel').json()['trial_count']:,}",
                f"{seconds:.1f}",
                f"{growth[0]:.0f}",
            )


async def read(api: httpx.Client, route: str, readers: int) -> tuple[list[float], list[int]]:
    """The seconds that each fetch of the results took, and the events that each reader got."""
    fetches: list[float] = []
    events = [0] * readers

    async def reader(number: int) -> None:
        await asyncio.sleep(number / readers * REFETCH_S)
        # A client each, because one pool's cost grows with the square of its connections.
        settings: dict[str, Any] = {"headers": api.headers, "timeout": 120, "verify": False}
        async with httpx.AsyncClient(base_url=api.base_url, **settings) as client:
            following = asyncio.create_task(follow(client, number))
            while time.perf_counter() < deadline:
                began = time.perf_counter()
                (await client.get(route)).raise_for_status()
                fetches.append(time.perf_counter() - began)
                await asyncio.sleep(REFETCH_S)
            following.cancel()

    async def follow(client: httpx.AsyncClient, number: int) -> None:
        async with client.stream("GET", f"{route}/events") as stream:
            async for line in stream.aiter_lines():
                events[number] += line.startswith("data:")

    deadline = time.perf_counter() + READING_S
    await asyncio.gather(*map(reader, range(readers)))
    return fetches, events


def time_readers() -> None:
    header(
        "Readers",
        "Runs stored",
        "Median fetch (ms)",
        "95th percentile",
        "Fewest events",
        "Runs made",
        "The API's growth (MB)",
    )
    workloads = [{"name": "add", "bits": list(range(8, 168, 8))}]
    spec = AES | {"workloads": workloads, "networks": ["eu-us"]}
    for readers, stored in ((1, 1000), (50, 1000), (500, 1000), (50, 10_000)):
        with installation_to_fill() as (api, database, model):
            copies = stored // len(workloads[0]["bits"])
            experiment_id = fill(api, database, spec | {"repetitions": 2 * copies}, model)
            database.execute("delete from runs where repetition > %s", [copies])
            route = f"/experiments/{experiment_id}"
            api.post(f"{route}/retry").raise_for_status()
            while (before := api.get(route).json()["runs_finished"]) == stored:
                time.sleep(0.1)
            with growth_mb() as growth:
                fetches, events = asyncio.run(read(api, route, readers))
            made = api.post(f"{route}/cancel").json()["runs_finished"] - before
        times = (f"{each * 1e3:.0f}" for each in (median(fetches), quantiles(fetches, n=20)[-1]))
        row(str(readers), f"{stored:,}", *times, str(min(events)), str(made), f"{growth[0]:.0f}")


def time_runs() -> None:
    header("Cold runs on `lan`", "Outside the engine, median (ms)", "Mean")
    with new_installation() as api:
        for repetitions in (100, 1000):
            route, _ = run(api, AES | {"networks": ["lan"], "repetitions": repetitions})
            runs = api.get(f"{route}/results.json").json()
            starts = [datetime.fromisoformat(each["started_at"]).timestamp() for each in runs]
            costs = [
                (end - start) * 1e3 - each["wall_ms"] - each["connect_ms"]
                for (start, end), each in zip(pairwise(starts), runs[1:], strict=True)
            ]
            row(f"{repetitions:,}", f"{median(costs):.0f}", f"{sum(costs) / len(costs):.0f}")


if __name__ == "__main__":
    time_submitting()
    time_readers()
    time_runs()
