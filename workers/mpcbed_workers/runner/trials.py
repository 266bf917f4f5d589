"""Runs the trials of one network, and reports each run as it ends."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from mpcbed.results import FreshRun
from mpcbed_workers.runner.assignment import Assignment as Assignment
from mpcbed_workers.runner.bench import Bench
from mpcbed_workers.runner.connection import Connection
from mpcbed_workers.runner.judge import Judge
from mpcbed_workers.runner.order import batches
from mpcbed_workers.runner.parties import Parties
from mpcbed_workers.runner.program_run import ProgramRun
from mpcbed_workers.runner.workshop import Workshop
from mpcbed_workers.sites.base import HostsLostError, Site, SiteError

MAX_LOSSES = 3
# For a lost host to start again.
REST_S = 60

logger = logging.getLogger(__name__)


async def run_trials(
    assignment: Assignment, site: Site, report: Callable[[FreshRun], None]
) -> None:
    """A run that goes wrong is reported, and the others go on. Raises SiteError.

    When cancelled, it reports the run in progress as `cancelled` and stops its processes.
    """
    finished, losses = set(assignment.finished), 0

    def note(run: FreshRun) -> None:
        nonlocal losses
        report(run)
        finished.add((run.trial, run.repetition))
        losses = 0

    while True:
        try:
            return await _run_on_one_lease(replace(assignment, finished=finished), site, note)
        except SiteError as error:
            were_there = isinstance(error, HostsLostError)
            if not (were_there or losses):
                raise
            losses += 1
            if losses == MAX_LOSSES:
                raise SiteError(f"{error} The hosts were lost {losses} times in a row.") from None
            logger.warning("%s The runs go on with new hosts.", error)
            await asyncio.sleep(0 if were_there else REST_S)


async def _run_on_one_lease(
    assignment: Assignment, site: Site, report: Callable[[FreshRun], None]
) -> None:
    trials, own_engine = assignment.trials, assignment.files[assignment.judge_digest]
    async with (
        site.lease(trials[0].network, max(trial.parties for trial in trials)) as lease,
        Judge(own_engine) as judge,
        Workshop(assignment.sandbox, own_engine) as workshop,
    ):
        bench = Bench(assignment, lease, judge, workshop, report)
        for parties, thorough in sorted({(trial.parties, trial.needs_probe) for trial in trials}):
            async with lease.exclusive():
                await bench.probe(parties, thorough=thorough)
        for batch in batches(trials, assignment.settings, assignment.finished):
            trial, pending = batch.trial, deque(batch.repetitions)
            kind = ProgramRun if trial.engine_form in ("manifest", "scripts") else Connection
            while pending:
                async with lease.exclusive(), Parties(lease.hosts[: trial.parties]) as processes:
                    failure = await kind(bench, trial, processes).work_off(pending)
                # Only now, because a run that was lost with its hosts is made again.
                if failure:
                    report(failure)
