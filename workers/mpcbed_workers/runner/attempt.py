"""One set of party processes and the runs made with them, whatever kind of engine they are."""

import asyncio
import hashlib
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from pydantic import JsonValue

from mpcbed import __version__
from mpcbed.analysis.measure import Measured, milliseconds
from mpcbed.analysis.replay import TraceError
from mpcbed.analysis.timeline import timeline
from mpcbed.contract import Result, Selection, Verdict
from mpcbed.results import MAX_ARTIFACT_BYTES, Artifact, FreshRun, RunStatus
from mpcbed.timeline import Timeline
from mpcbed.trial import Trial
from mpcbed.uploads.definition import OWN_WORKLOAD
from mpcbed_workers.runner import stalls
from mpcbed_workers.runner.bench import Bench
from mpcbed_workers.runner.order import derived_seed
from mpcbed_workers.runner.parties import Parties
from mpcbed_workers.runner.probe import Probe
from mpcbed_workers.runner.process import EngineFailedError
from mpcbed_workers.runner.sandbox import Contents, File
from mpcbed_workers.sites.base import LinkReport

# Loading, connecting and verifying are off the clock, so a short timeout_s does not cut them.
_LEAST_PREPARATION_S = 60

Outcome = dict[str, object]


class Attempt(ABC):
    def __init__(self, bench: Bench, trial: Trial, parties: Parties) -> None:
        self._bench = bench
        self._settings = settings = bench.assignment.settings
        self._trial = trial
        self._hosts = bench.lease.hosts[: trial.parties]
        self._parties = parties
        self._probe = Probe()
        self._doing = "connecting"
        self._limit_s, self._limit = settings.timeout_s, f"timeout_s is {settings.timeout_s:g}"
        if trial.is_uploaded and (most_s := bench.assignment.sandbox.time_s) < settings.timeout_s:
            self._limit_s, self._limit = most_s, f"the sandbox's time limit is {most_s:g} s"

    async def work_off(self, pending: deque[int]) -> FreshRun | None:
        """Take repetitions from `pending`, up to the first that fails. That one is returned."""
        started_at = datetime.now(UTC)

        def next_run(outcome: Mapping[str, object]) -> FreshRun:
            identity = {"trial": self._trial.number, "repetition": pending.popleft()}
            context = {"started_at": started_at, "measured_rtt_ms": self._probe.rtt_ms}
            return FreshRun.model_validate(self._known() | context | identity | {**outcome})

        def failed_run(status: RunStatus, error: str) -> FreshRun:
            return next_run({"status": status, "error": error})

        try:
            await self._take_probe(thorough=self._trial.needs_probe)
            await self._set_up(pending[0])
            while pending:
                started_at = datetime.now(UTC)
                self._bench.report(next_run(await self._measured_run(pending[0])))
        except EngineFailedError as failure:
            logs = {"logs": [failure.log]} if failure.log else {}
            status = "aborted" if failure.aborted else "failed"
            return next_run({"status": status, "error": str(failure), **logs})
        except TraceError as error:
            return failed_run("failed", str(error))
        except TimeoutError:
            return failed_run("timeout", f"time ran out while {self._doing}; {self._limit}")
        except asyncio.CancelledError:
            self._bench.report(failed_run("cancelled", f"cancelled while {self._doing}"))
            raise
        await self._parties.finish()
        return None

    @abstractmethod
    async def _set_up(self, repetition: int) -> None:
        """All that comes before the first run that counts, which is this one."""

    @abstractmethod
    async def _measured_run(self, repetition: int) -> Outcome: ...

    def _known(self) -> Outcome:
        """What holds for a run however it ends."""
        return {
            "probe_ms": self._probe.cost_ms,
            "provenance": self._provenance(),
            "logs": self._parties.logs,
        }

    def _provenance(self) -> dict[str, JsonValue]:
        sandbox = {"sandbox": self._bench.assignment.sandbox.model_dump()}
        return {
            "mpcbed_version": __version__,
            "hosts": [host.provenance for host in self._hosts],
            **self._probe.provenance,
            **(sandbox if self._trial.is_uploaded else {}),
        }

    def _preparation_limit(self) -> asyncio.Timeout:
        return asyncio.timeout(max(self._limit_s, _LEAST_PREPARATION_S))

    async def _take_probe(self, *, thorough: bool) -> None:
        self._probe = await self._bench.probe(self._trial.parties, thorough=thorough)
        if thorough and self._probe.error:
            raise EngineFailedError(f"the probe failed: {self._probe.error}")

    async def _prepared_upload(self, prepare: str | None) -> Contents:
        files, digest = self._bench.assignment.files, self._trial.engine_digest
        circuits = [File(files[file.digest], file.digest) for file in self._trial.files]
        contents = Contents((File(files[digest], digest),), tuple(circuits))
        doing, self._doing = self._doing, "preparing"
        prepared = await self._bench.workshop.prepared(contents, prepare)
        self._doing = doing
        return prepared

    @property
    def _congestion(self) -> str:
        """For a sandbox: TCP is Cubic unless told otherwise, whatever the host's default."""
        return str(self._trial.transport.parameters.get("congestion", "cubic"))

    @property
    def _has_own_workload(self) -> bool:
        return self._trial.workload.name == OWN_WORKLOAD

    @property
    def _workload(self) -> Selection:
        files = self._bench.assignment.files
        return self._trial.workload.selection(lambda file: str(files[file.digest]))

    async def _inputs(self, repetition: int) -> list[JsonValue]:
        if self._has_own_workload:
            return [None] * self._trial.parties
        seed = derived_seed(self._settings.seed, "input", repetition)
        return await self._bench.judge.plan(self._workload, self._trial.parties, seed)

    async def _begin_run(self, repetition: int, purpose: str = "loss") -> None:
        seed = derived_seed(self._settings.seed, purpose, self._trial.key, repetition)
        await self._bench.lease.begin_run(seed)

    async def _end_run(self, results: Sequence[Result]) -> LinkReport:
        """Raises EngineFailedError for a run that a stall of the testbed has falsified."""
        wall_ms = milliseconds(max(result.finished_ns for result in results))
        for party, result in enumerate(results):
            late_ms = milliseconds(result.start_late_ns)
            stalls.require_brief(f"party {party} was started late by", late_ms, wall_ms)
        link = await self._bench.lease.end_run(wall_ms)
        stalls.require_brief(stalls.SILENT_LINK, link.stall_ms, wall_ms)
        return link

    async def _verify(self, inputs: Sequence[JsonValue], outputs: Sequence[JsonValue]) -> Verdict:
        self._doing = "verifying"
        async with self._preparation_limit():
            return await self._bench.judge.verify(self._workload, inputs, outputs)

    def _timeline(self, results: list[Result], measured: Measured, link: LinkReport) -> Timeline:
        directions = self._trial.network.directions(self._trial.parties)
        settings = {
            (each.source, each.target): each.model_dump(include={"bandwidth_mbit", "rtt_ms"})
            for each in directions
        }
        start_ms = milliseconds(link.began_at_ns - self._parties.started_at_ns)
        links = [
            each.model_copy(
                update={"start_ms": start_ms, **settings.get((each.source, each.target), {})}
            )
            for each in link.histories
        ]
        return timeline(results, measured, links, self._probe.rtt_ms)

    def _outcome(
        self, measured: Measured, verdict: Verdict, link: LinkReport, warnings: Sequence[str]
    ) -> Outcome:
        contents, dropped = _contents(verdict)
        return measured.totals.model_dump(exclude_none=True) | {
            "status": "ok" if verdict.correct else "wrong",
            "verified": verdict.verified,
            "error": None if verdict.correct else verdict.detail,
            "wire_bytes": link.wire_bytes,
            "warnings": list(
                dict.fromkeys([*warnings, *link.warnings, *measured.warnings, *dropped])
            ),
            "phases": measured.phases,
            "provenance": self._provenance() | {"link": link.details},
            "artifacts": [
                Artifact(name=name, size_bytes=len(data), digest=hashlib.sha256(data).hexdigest())
                for name, data in contents.items()
            ],
            "contents": contents,
        }


def _contents(verdict: Verdict) -> tuple[dict[str, bytes], list[str]]:
    """Of the artifacts that can be kept, and a warning for each other one."""
    made = {each.name: each.text.encode() for each in verdict.artifacts}
    kept = {name: data for name, data in made.items() if len(data) <= MAX_ARTIFACT_BYTES}
    return kept, [
        f"The artifact {name} was not kept: it has more than {MAX_ARTIFACT_BYTES >> 20} MiB."
        for name in made
        if name not in kept
    ]
