"""What all the runs on one lease share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

from mpcbed.results import FreshRun
from mpcbed_workers.runner import stalls
from mpcbed_workers.runner.assignment import Assignment
from mpcbed_workers.runner.judge import Judge
from mpcbed_workers.runner.order import derived_seed
from mpcbed_workers.runner.probe import Probe, run_probe
from mpcbed_workers.runner.workshop import Workshop
from mpcbed_workers.sites.base import Host, Lease


@dataclass
class Bench:
    assignment: Assignment
    lease: Lease
    judge: Judge
    workshop: Workshop
    report: Callable[[FreshRun], None]
    # By the monotonic clock: when the last program's packets have left the links.
    settled_at: float = 0
    program_runs: Iterator[int] = field(default_factory=count)
    _probes: dict[tuple[int, bool], Probe] = field(default_factory=dict)

    async def put(self, host: Host, digest: str) -> str:
        return await host.put(self.assignment.files[digest], digest)

    async def probe(self, parties: int, *, thorough: bool) -> Probe:
        """Measured once, unless that was disturbed. The caller holds the lease's lock."""
        if (parties, thorough) not in self._probes:
            probe = await self._measure(parties, thorough=thorough)
            if probe.disturbed:
                probe = await self._measure(parties, thorough=thorough)
            self._probes[parties, thorough] = probe
        return self._probes[parties, thorough]

    async def _measure(self, parties: int, *, thorough: bool) -> Probe:
        hosts = self.lease.hosts[:parties]
        programs = [await self.put(host, self.assignment.judge_digest) for host in hosts]
        await self.lease.begin_run(derived_seed(self.assignment.settings.seed, "probe"))
        probe = await run_probe(hosts, programs, thorough=thorough)
        cost_ms = probe.cost_ms or 0
        stall_ms = (await self.lease.end_run(cost_ms)).stall_ms
        if stalls.falsifies(stall_ms, cost_ms):
            return Probe(error=f"{stalls.SILENT_LINK} {stall_ms / 1e3:.1f} s", disturbed=True)
        return probe
