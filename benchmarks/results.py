"""How fast pages appear with 100,000 stored runs, and the memory that exporting them takes.

Making that many would take hours, so one real run is copied, with other times. It needs Chromium.
The argument `pages` leaves the exports out.
"""

import sys
import time
from collections.abc import Callable
from statistics import median

import httpx
from playwright.sync_api import sync_playwright

from benchmarks.chromium import find_chromium
from benchmarks.copies import fill, installation_to_fill
from benchmarks.service import AES, api_process
from benchmarks.tables import header, row

LOADS = 7
LARGE = AES | {
    "name": "Large",
    "protocols": ["yao-fixed-key", "yao-half-gates"],
    "workloads": [{"name": "add", "bits": list(range(8, 208, 8))}],
    "transports": ["tcp", "paced"],
    "networks": [{"rtt_ms": list(range(10, 110, 10)), "bandwidth_mbit": 1000}],
    "repetitions": 50,
}
SMALL = AES | {"networks": [{"rtt_ms": list(range(10, 110, 10))}], "repetitions": 50}
SMALL_EXPERIMENTS = 100


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def time_pages(api: httpx.Client, large: str) -> None:
    url, token = api.base_url.join("/"), api.headers["Authorization"].split()[-1]
    header("Page", "REST, median (s)", "In the browser, median (s)", "Worst (s)")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"{url}#token={token}")
        page.locator("tbody tr").first.wait_for()
        for name, route, marks in (
            ("The list", "experiments", ["tbody tr"]),
            ("1,000 trials: the table", f"experiments/{large}", ["tbody tr"]),
            ("The plot too", f"experiments/{large}", ["tbody tr", "[_echarts_instance_] svg"]),
        ):

            def load(route: str = route, marks: list[str] = marks) -> None:
                page.goto(f"{url}{route}", wait_until="commit")
                page.wait_for_function(
                    "all => all.every(m => document.querySelector(m))", arg=marks
                )

            def fetch(route: str = route) -> None:
                api.get(route).raise_for_status()

            rest, loads = [], []
            for _ in range(LOADS):
                loads.append(seconds(load))
                # What the page asks for afterwards must not run into the next measurement.
                page.wait_for_load_state("networkidle")
                rest.append(seconds(fetch))
            row(name, f"{median(rest):.2f}", f"{median(loads):.2f}", f"{max(loads):.2f}")


def time_exports(api: httpx.Client, small: list[str]) -> None:
    server = api_process()
    header("Export", "Lines", "MB", "Seconds", "The API's growth (MB)")
    for name, route, query in (
        ("A tenth, as CSV", "results.csv", {"select": small[: SMALL_EXPERIMENTS // 5]}),
        ("All, as CSV", "results.csv", {}),
        ("All, as JSON", "results.json", {}),
        ("All phases, as CSV", "results.csv", {"level": ["phases"]}),
    ):
        before = peak = server.memory_info().rss
        lines = size = 0
        began = time.perf_counter()
        with api.stream("GET", route, params=query) as response:
            for chunk in response.raise_for_status().iter_bytes():
                lines, size = lines + chunk.count(b"\n"), size + len(chunk)
                peak = max(peak, server.memory_info().rss)
        took = time.perf_counter() - began
        row(name, f"{lines:,}", f"{size / 1e6:.0f}", f"{took:.1f}", f"{(peak - before) / 1e6:.0f}")


def main() -> None:
    with installation_to_fill() as (api, database, model):
        small = [fill(api, database, SMALL, model) for _ in range(SMALL_EXPERIMENTS)]
        large = fill(api, database, LARGE, model)
        database.execute("vacuum analyze")
        first = seconds(lambda: api.get(f"experiments/{large}"))
        print(
            f"Working out the large one's statistics, as a worker does after a job: {first:.1f} s"
        )
        time_pages(api, large)
        if "pages" not in sys.argv:
            time_exports(api, small)


if __name__ == "__main__":
    main()
