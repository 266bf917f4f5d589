"""The runs of an engine that speaks the contract."""

import asyncio
import time
from collections.abc import Sequence
from itertools import combinations_with_replacement
from secrets import token_hex

from pydantic import JsonValue

from mpcbed.analysis.measure import Measured, measure, milliseconds, rates_of
from mpcbed.contract import Connected, Job, Result
from mpcbed.spec.entries import display
from mpcbed.timeline import Timeline
from mpcbed.trial import Trial
from mpcbed.uploads.verdicts import own_verdict
from mpcbed_workers.runner import sandbox, stalls
from mpcbed_workers.runner.attempt import Attempt, Outcome
from mpcbed_workers.runner.bench import Bench
from mpcbed_workers.runner.parties import Parties
from mpcbed_workers.runner.process import EngineFailedError
from mpcbed_workers.sites.base import Host, LinkReport, Process

# Of an upload. The analysis grows with the square of the phases, and counts in 64 bits.
_MOST_PHASE_NAMES = 64
_LONGEST_PHASE_NAME = 200
_MOST_BYTES = 2**53


class Connection(Attempt):
    def __init__(self, bench: Bench, trial: Trial, parties: Parties) -> None:
        super().__init__(bench, trial, parties)
        self._settled_at = 0.0
        self._connected: list[Connected] = []
        self._warnings: list[str] = []

    async def _set_up(self, repetition: int) -> None:
        await self._begin_run(repetition, "loss while connecting")
        await (self._connect_upload() if self._trial.is_uploaded else self._connect())
        connect_ms = self._connect_ms or 0
        link = await self._bench.lease.end_run(connect_ms)
        self._warnings = stalls.while_connecting(link.stall_ms, connect_ms)
        self._warnings += [warning for each in self._connected for warning in each.warnings]
        warmups = self._settings.warmup_runs if self._trial.connection == "warm" else 0
        # No job gives way before a run is stored.
        most_s = self._bench.assignment.sandbox.time_s if self._trial.is_uploaded else None
        try:
            async with asyncio.timeout(most_s) as all_of_them:
                for warmup in range(1, warmups + 1):
                    await self._play(-warmup)
        finally:
            if all_of_them.expired():
                self._limit = f"the sandbox's time limit is {most_s:g} s"

    async def _connect(self) -> None:
        trial, bench = self._trial, self._bench
        programs = [await bench.put(host, trial.engine_digest) for host in self._hosts]
        circuits = [
            {file.digest: await bench.put(host, file.digest) for file in trial.files}
            for host in self._hosts
        ]
        async with self._preparation_limit():
            self._connected = await self._parties.connect(programs, self._jobs(circuits))

    async def _connect_upload(self) -> None:
        trial, bench = self._trial, self._bench
        upload, limits = bench.assignment.uploads[trial.engine_digest], bench.assignment.sandbox
        contents = await self._prepared_upload(upload.prepare)
        circuits = {file.digest: sandbox.circuit_path(file.digest) for file in trial.files}
        combination = trial.combination(lambda file: circuits[file.digest])
        reply = await bench.workshop.check(upload, contents, combination)
        if not reply.ok:
            raise EngineFailedError(f"its check refuses this: {reply.reason or 'no reason given'}")
        await self._take_probe(thorough=trial.needs_probe or reply.needs_probe)
        for host in self._hosts:
            await sandbox.deliver(host, contents)

        async def start(host: Host) -> Process:
            order = sandbox.Order(command=upload.command_for("party"))
            return await sandbox.start(host, contents, "engine", order, limits, self._congestion)

        async with self._preparation_limit():
            jobs = self._jobs([circuits] * trial.parties)
            self._connected = await self._parties.connect_with(start, jobs)

    def _jobs(self, circuits: Sequence[dict[str, str]]) -> list[Job]:
        """Given where each party finds each of the user's files."""
        secrets = _pairwise_secrets(self._trial.parties)

        def job(party: int) -> Job:
            return Job(
                party=party,
                bind=self._hosts[party].bind_address,
                connection=self._trial.connection,
                barriers=self._settings.barriers,
                secrets=secrets[party],
                paths=self._probe.paths,
                **dict(self._trial.combination(lambda file: circuits[party][file.digest])),
            )

        return list(map(job, range(self._trial.parties)))

    async def _play(self, repetition: int) -> tuple[list[JsonValue], list[Result]]:
        """Warm-up runs have negative numbers."""
        self._doing = "preparing inputs"
        async with self._preparation_limit():
            inputs = await self._inputs(repetition)
            await self._parties.prepare(inputs)
        await asyncio.sleep(max(self._settled_at, self._bench.settled_at) - time.monotonic())
        await self._begin_run(repetition)
        self._doing = "running" if repetition > 0 else "warming up"
        async with asyncio.timeout(self._limit_s):
            results = await self._parties.run()
        # Until the last acknowledgements are back, they would hold up the next run's first bytes.
        self._settled_at = time.monotonic() + (self._probe.rtt_ms or 0) / 1e3
        return inputs, results

    async def _measured_run(self, repetition: int) -> Outcome:
        inputs, results = await self._play(repetition)
        link = await self._end_run(results)
        # In a thread, because distant hosts end their parties when the event loop falls silent.
        measured, story = await asyncio.to_thread(self._analyse, results, link)
        outputs = [result.output for result in results]
        if self._has_own_workload:
            texts = [None if output is None else display(output) for output in outputs]
            verdict = own_verdict(self._trial.workload, texts)
        else:
            verdict = await self._verify(inputs, outputs)
        rates = rates_of(results, self._connected[0].yields)
        outcome = self._outcome(measured, verdict, link, self._warnings)
        outcome |= {"timeline": story, "rates": rates}
        if not self._trial.is_uploaded:
            return outcome | {"timing": "barrier"}
        own_word = ["connect_ms", *measured.totals.model_dump(exclude_none=True), *rates]
        return outcome | {"timing": "self-reported", "self_reported": own_word}

    def _analyse(self, results: list[Result], link: LinkReport) -> tuple[Measured, Timeline]:
        if self._trial.is_uploaded:
            _require_modest(results)
        measured = measure(results, self._trial.network.directions(self._trial.parties))
        return measured, self._timeline(results, measured, link)

    @property
    def _connect_ms(self) -> float | None:
        return max((milliseconds(each.connect_ns) for each in self._connected), default=None)

    def _known(self) -> Outcome:
        first = next(iter(self._connected), None)
        encrypted = [connected.encrypted for connected in self._connected]
        predicted_ns = first.predicted_ns if first else None
        return super()._known() | {
            "connect_ms": self._connect_ms,
            "chosen_transport": first and first.chosen_transport,
            "choice_reason": first and first.choice_reason,
            "chosen_plan": first and first.chosen_plan,
            "plan_reason": first and first.plan_reason,
            "predicted_ms": None if predicted_ns is None else milliseconds(predicted_ns),
            "encrypted": all(encrypted) if encrypted and None not in encrypted else None,
        }

    def _provenance(self) -> dict[str, JsonValue]:
        known = super()._provenance()
        if self._connected and self._connected[0].facts:
            known["protocol"] = self._connected[0].facts
        return known | {"sockets": [each.settings for each in self._connected]}


def _require_modest(results: Sequence[Result]) -> None:
    names = {phase.name for result in results for phase in result.phases}
    if len(names) > _MOST_PHASE_NAMES or any(len(name) > _LONGEST_PHASE_NAME for name in names):
        raise EngineFailedError(
            f"its phases may have {_MOST_PHASE_NAMES} names "
            f"of up to {_LONGEST_PHASE_NAME} characters"
        )
    if sum(event.bytes for result in results for event in result.trace) > _MOST_BYTES:
        raise EngineFailedError("its traces claim more bytes than any link could carry")


def _pairwise_secrets(parties: int) -> list[list[str]]:
    """A row for each party, of which only one other party knows each entry."""
    everyone = range(parties)
    secrets = {pair: token_hex(32) for pair in combinations_with_replacement(everyone, 2)}
    return [[secrets[min(a, b), max(a, b)] for b in everyone] for a in everyone]
