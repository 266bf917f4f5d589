"""The Celery worker: it publishes what it can run, and claims jobs when it is woken."""

import logging
import multiprocessing.util
import shutil
import tempfile
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

from celery import Task, bootsteps, signals
from celery.exceptions import WorkerLostError

from mpcbed.broker import WORK_TASK, celery_app, site_queue
from mpcbed.logs import about, start_logging
from mpcbed.results import Run
from mpcbed.scratch import scratch_folder
from mpcbed.settings import Settings
from mpcbed.store import blobs, engines, jobs, quotas, workers
from mpcbed.store.database import CONNECTION_LOST, connect, sessions_of
from mpcbed.store.files import StoredFiles
from mpcbed.store.jobs import Claim
from mpcbed.store.workers import Abilities
from mpcbed_workers.abilities import installed_engines, site_offers, with_sandbox
from mpcbed_workers.database_ledger import DatabaseLedger
from mpcbed_workers.job import HeldJob
from mpcbed_workers.runner.trials import Assignment
from mpcbed_workers.sites.base import SiteError
from mpcbed_workers.sites.registry import RealSites
from mpcbed_workers.turns import Turn, lanes, vacant_lanes

_LEAST_ROOM_BYTES = 8 << 20
_REST_ON_FULL_DISK_S = 3

_until_exit = ExitStack()
logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._database = connect(settings, stall_limit_s=settings.lease_s)
        self._sessions = sessions_of(self._database)
        installed = installed_engines(settings, settings.data / "cache" / "engines")
        self._programs = {engine.digest: program for engine, program in installed}
        self._real_sites = RealSites(settings)
        offers = site_offers(with_capacity=True) + self._real_sites.offers()
        self.abilities = Abilities(
            [engine for engine, _ in installed], with_sandbox(offers, settings)
        )

    def publish(self) -> None:
        with self._sessions.begin() as session:
            workers.publish(session, self._settings.worker_name, self.abilities)

    def heartbeat(self) -> None:
        try:
            with self._sessions.begin() as session:
                workers.heartbeat(session, self._settings.worker_name, self.abilities)
        except CONNECTION_LOST as error:
            logger.warning("no heartbeat: %s", error)

    def give_up(self, cause: str, task: str | None = None) -> None:
        """So that the jobs of a dead process need not wait for their leases to run out."""
        with suppress(*CONNECTION_LOST), self._sessions.begin() as session:
            jobs.expire(session, cause, self._settings.worker_name, task)

    def leave_parents_connections(self) -> None:
        self._database.dispose(close=False)

    def work_off_queue(self, task: str | None = None) -> None:
        try:
            for lane in vacant_lanes(self.abilities):
                self._work_off(lane, task)
        except CONNECTION_LOST as error:
            logger.warning("no job was claimed: %s", error.orig)

    def _work_off(self, lane: Abilities, task: str | None) -> None:
        settings = self._settings
        while self._has_room():
            with self._sessions.begin() as session:
                claim = jobs.claim(session, settings.worker_name, lane, settings.lease_s, task)
            if claim is None:
                return
            ledger = DatabaseLedger(self._sessions, settings, claim)
            site = self._real_sites.site(claim.trials[0].network.site, ledger)
            must_give_way = partial(self._must_give_way, claim, lane, Turn(settings.turn_s))
            job = HeldJob(self._sessions, claim, settings.lease_s, site, must_give_way)
            with about(claim.experiment_id):
                logger.info("claimed the job on %s", claim.trials[0].network.title)
                job.work(self._assignment)

    def _has_room(self) -> bool:
        """Without it, each job in turn would use up its tries."""
        for folder in filter(Path.exists, (Path(tempfile.gettempdir()), self._settings.data)):
            if shutil.disk_usage(folder).free < _LEAST_ROOM_BYTES:
                logger.warning("no job is claimed until the disk of %s has room", folder)
                time.sleep(_REST_ON_FULL_DISK_S)
                return False
        return True

    def _must_give_way(self, claim: Claim, lane: Abilities, turn: Turn, after: Run) -> bool:
        if any(site.costs_money for site in lane.sites) or not turn.is_over_after(after):
            return False
        with suppress(*CONNECTION_LOST), self._sessions() as session:
            return jobs.others_turn(session, claim, lane)
        return False

    def _assignment(self, claim: Claim) -> Assignment:
        settings, wanted = self._settings, {t.engine_digest for t in claim.trials if t.is_uploaded}
        paid = {site.name for site in self.abilities.sites if site.costs_money}
        with self._sessions() as session:
            costs_money = claim.trials[0].network.site in paid
            quotas.require_may_run(session, claim.owner, costs_money=costs_money)
            stored = StoredFiles(session, settings.circuit_cache, claim.owner)
            files = {file.digest: stored.path(file) for t in claim.trials for file in t.files}
            uploads = {each.digest: each for each in engines.uploads(session, claim.owner, wanted)}
            if wanted - uploads.keys():
                raise SiteError("An engine that it needs was deleted.")
            files |= {key: blobs.cached(session, key, settings.upload_cache) for key in uploads}
        return Assignment(
            claim.trials,
            claim.settings,
            files | self._programs,
            self.abilities.engines[0].digest,
            claim.finished,
            uploads,
            settings.sandbox,
        )


def _make_pools_folder() -> None:
    """Celery's pool removes its temporary folder at exit. After a kill it would stay for good."""
    tempfile.tempdir = str(_until_exit.enter_context(scratch_folder()))
    multiprocessing.util.get_temp_dir()
    tempfile.tempdir = None


def main() -> None:
    settings = Settings()
    start_logging("worker")
    worker = Worker(settings)
    worker.give_up(f"the worker {settings.worker_name} died, and was started again")
    app = celery_app(settings)

    @app.task(name=WORK_TASK, bind=True)
    def work(task: "Task[[], None]") -> None:
        worker.work_off_queue(task.request.id)

    def on_failure(task_id: str, exception: BaseException, **_: object) -> None:
        if isinstance(exception, WorkerLostError):
            worker.give_up(f"its process was lost ({exception})", task_id)

    class Heartbeat(bootsteps.StartStopStep):
        requires = ("celery.worker.components:Timer",)

        def start(self, parent: Any) -> None:
            parent.timer.call_repeatedly(workers.HEARTBEAT_S, worker.heartbeat)

    app.steps["worker"].add(Heartbeat)
    signals.worker_process_init.connect(lambda **_: worker.leave_parents_connections(), weak=False)
    # Celery leaves logging alone if anything listens to this.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.task_failure.connect(on_failure, weak=False)
    signals.worker_ready.connect(lambda **_: worker.publish(), weak=False)
    queues = ",".join(map(site_queue, worker.abilities.working_sites))
    # One run is measured at a time per machine, so a second process in a lane would only wait.
    concurrency = f"--concurrency={len(lanes(worker.abilities))}"
    _make_pools_folder()
    app.worker_main(
        [
            *("--quiet", "worker", concurrency, f"--queues={queues}"),
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        ]
    )
