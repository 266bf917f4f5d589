"""Working on one claimed job, under its lease."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial

from sqlalchemy.exc import DataError
from sqlalchemy.orm import Session

from mpcbed.files import is_full_disk
from mpcbed.results import FreshRun, Run
from mpcbed.store import jobs, quotas, summaries
from mpcbed.store.database import CONNECTION_LOST, Sessions
from mpcbed.store.errors import QuotaError
from mpcbed.store.jobs import Claim, LeaseLostError
from mpcbed.store.tables import Status
from mpcbed_workers.runner.trials import Assignment, run_trials
from mpcbed_workers.sites import SITES
from mpcbed_workers.sites.base import Site, SiteError

# Also how soon a cancel takes effect.
_LONGEST_RENEWAL_INTERVAL_S = 1.0
_RETRY_S = 0.5

logger = logging.getLogger(__name__)


class _TurnOverError(Exception):
    pass


class HeldJob:
    def __init__(
        self,
        sessions: Sessions,
        claim: Claim,
        lease_s: float,
        site: Site | None = None,
        must_give_way: Callable[[Run], bool] = lambda _: False,
    ) -> None:
        """`site` is needed unless the job is on loopback or the emulator."""
        self._must_give_way = must_give_way
        self._runs_left = len(claim.trials) * claim.settings.repetitions - len(claim.finished)
        self._site = site
        self._sessions = sessions
        self._claim = claim
        self._lease_s = lease_s
        self._cancel_requested = False
        self._lease_lost = False
        self._over = threading.Event()

    def work(self, assign: Callable[[Claim], Assignment]) -> None:
        try:
            status, error = asyncio.run(self._run(assign))
        except LeaseLostError:
            logger.warning("the lease has run out; the job's next holder makes the missing runs")
            return
        except CONNECTION_LOST as lost:
            self._abandon(f"the database failed: {lost.orig}")
            return
        except _TurnOverError:
            logger.info("giving way to another user")
            self._release()
            return
        except (SystemExit, KeyboardInterrupt):
            self._release()
            raise
        except Exception as unexpected:
            if is_full_disk(unexpected):
                self._abandon(f"its disk was full: {unexpected}")
                return
            logger.exception("the worker failed")
            status, error = "failed", f"the worker failed: {unexpected!r}"
        with suppress(LeaseLostError, *CONNECTION_LOST):
            self._patiently(lambda session: jobs.finish(session, self._claim, status, error))
            logger.info("the job ended as %s%s", status, f": {error}" if error else "")
            # Now, so that the first reader of a large experiment need not wait for them.
            with self._sessions.begin() as session:
                summaries.of_experiment(session, self._claim.experiment_id, self._claim.job_id)

    def _patiently[T](self, transaction: Callable[[Session], T]) -> T:
        """Outlasts a restart of the database, or its full disk, for as long as a lease does."""
        deadline = time.monotonic() + self._lease_s
        while True:
            try:
                with self._sessions.begin() as session:
                    return transaction(session)
            except CONNECTION_LOST:
                if self._cancel_requested or time.monotonic() > deadline:
                    raise
                time.sleep(_RETRY_S)

    def _release(self) -> None:
        with suppress(LeaseLostError, *CONNECTION_LOST), self._sessions.begin() as session:
            jobs.release(session, self._claim)

    def _abandon(self, cause: str) -> None:
        """Unlike a release, this counts against the job, so that it is not tried for ever."""
        logger.warning("giving the job back, because %s", cause)
        with suppress(LeaseLostError, *CONNECTION_LOST), self._sessions.begin() as session:
            jobs.abandon(session, self._claim, cause)

    async def _run(self, assign: Callable[[Claim], Assignment]) -> tuple[Status, str | None]:
        task = asyncio.current_task()
        assert task
        stop = partial(asyncio.get_running_loop().call_soon_threadsafe, task.cancel)
        # A thread, so that a long analysis in the event loop cannot cost the lease.
        renewer = threading.Thread(
            target=copy_context().run, args=[self._keep_lease, stop], daemon=True
        )
        renewer.start()
        network = self._claim.trials[0].network
        try:
            await run_trials(assign(self._claim), self._site or SITES[network.site], self._store)
        except (SiteError, QuotaError) as error:
            return "failed", f"{network.title}: {error}"
        except asyncio.CancelledError:
            if self._lease_lost:
                raise LeaseLostError from None
            if not self._cancel_requested:
                raise
            return "cancelled", None
        finally:
            self._over.set()
            renewer.join()
        return "done", None

    def _store(self, run: FreshRun) -> None:
        # A run that a shutdown broke off is made again by the job's next holder.
        if run.status == "cancelled" and not self._cancel_requested:
            return
        try:
            self._patiently(lambda session: jobs.store_run(session, self._claim, run, run.contents))
        except DataError as error:
            cause = str(error.orig).partition("\n")[0]
            identity = run.model_dump(include={"trial", "repetition", "started_at", "logs"})
            failed = Run(status="failed", error=f"its result cannot be stored: {cause}", **identity)
            self._patiently(lambda session: jobs.store_run(session, self._claim, failed))
        if run.error:
            logger.warning("trial %d, run %d: %s", run.trial, run.repetition, run.error)
        self._runs_left -= 1
        if self._runs_left and run.status != "cancelled":
            # After the run is stored, so that nothing measured is lost.
            self._patiently(partial(quotas.require_storage, owner=self._claim.owner, locking=False))
            if self._must_give_way(run):
                raise _TurnOverError

    def _keep_lease(self, stop: Callable[[], object]) -> None:
        while not self._over.wait(min(_LONGEST_RENEWAL_INTERVAL_S, self._lease_s / 4)):
            try:
                with self._sessions.begin() as session:
                    cancel_requested = jobs.renew(session, self._claim, self._lease_s)
            except LeaseLostError:
                self._lease_lost = True
                stop()
                return
            except CONNECTION_LOST as error:
                logger.warning("the lease was not renewed: %s", error.orig)
                continue
            if cancel_requested and not self._cancel_requested:
                self._cancel_requested = True
                stop()
