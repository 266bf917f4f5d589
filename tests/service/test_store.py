import hashlib
from datetime import UTC, datetime
from pathlib import Path

import pytest
import redis
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, delete

from mpcbed import own_engine
from mpcbed.broker import celery_app
from mpcbed.bundle import open_bundle
from mpcbed.results import Artifact, Run, TracedRun
from mpcbed.settings import Settings
from mpcbed.store import artifacts, experiments, jobs, retries, runs, summaries, workers
from mpcbed.store.database import CONNECTION_LOST, connect, migrate, sessions_of
from mpcbed.store.errors import ConflictError
from mpcbed.store.experiments import Submission
from mpcbed.store.tables import Base, ExperimentRow, RunRow, WorkerRow
from mpcbed.store.workers import Abilities
from mpcbed_cli.stack.children import Children
from mpcbed_cli.stack.servers import start_postgres, start_redis
from mpcbed_workers.job import HeldJob
from mpcbed_workers.reaper import reap
from tests.samples import spec
from tests.stack import Stack

EXPIRED, LASTING = -1, 3600


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    data = tmp_path_factory.mktemp("servers")
    with Children(data / "logs") as children:
        yield Settings(
            database_url=start_postgres(children, data), redis_url=start_redis(children, data)
        )


@pytest.fixture
def sessions(servers):
    database = connect(servers)
    migrate(database)
    sessions = sessions_of(database)
    yield sessions
    with sessions.begin() as session:
        session.execute(delete(ExperimentRow))
        session.execute(delete(WorkerRow))
    database.dispose()


@pytest.fixture
def do(sessions):
    """Calls a function of the store in a transaction of its own."""

    def call(function, *arguments):
        with sessions.begin() as session:
            return function(session, *arguments)

    return call


@pytest.fixture
def abilities(catalog):
    return Abilities([own_engine.describe()], catalog.sites)


@pytest.fixture
def experiment_id(do, plan):
    submission = Submission(idempotency_key=None, request_digest="")
    return do(experiments.create, plan(repetitions=3), submission)


def run(repetition, wall_ms=1.0):
    now = datetime.now(UTC)
    return Run(trial=1, repetition=repetition, started_at=now, status="ok", wall_ms=wall_ms)


def test_the_migrations_give_the_schema_that_the_code_uses(sessions):
    with sessions() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Base.metadata) == []
    assert set(RunRow.__table__.columns.keys()) == {"experiment_id", *TracedRun.model_fields}


def test_what_the_first_release_stored_is_whole_after_the_upgrade(servers):
    early = open_bundle(Path(__file__).with_name("early_bundle"))
    manifest, [run, _] = early.manifest, list(early.runs())
    with connect(servers).connect().execution_options(isolation_level="AUTOCOMMIT") as admin:
        admin.exec_driver_sql("create database early")
    url = servers.database_url.replace("/postgres?", "/early?")
    database = connect(Settings(database_url=url))
    with database.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "mpcbed.store:migrations")
        command.upgrade(config, "0002")
        old, own = MetaData(), {"experiment_id": manifest.id}
        old.reflect(connection)
        definition = manifest.trials[0].model_dump(exclude={"gates"})
        texts = {"name": "Early", "request_digest": "", "left_out": [], "warnings": []}
        lease = {"cancel_requested": False, "fencing_token": 1, "lapses": 0}
        for table, row in {
            "experiments": texts
            | {"id": manifest.id, "spec": dict(manifest.spec), "trial_count": 1},
            "jobs": own
            | lease
            | {"id": 1, "site": "emulator", "engine_digests": [], "status": "done"},
            "trials": own | {"number": 1, "job_id": 1, "key": "k", "definition": definition},
            "runs": own | run.model_dump(include=set(old.tables["runs"].columns.keys())),
        }.items():
            connection.execute(old.tables[table].insert().values(row))
    migrate(database)
    with sessions_of(database)() as session:
        assert experiments.progress(session, manifest.id).run_statuses == {"ok": 1}
        assert experiments.trials(session, manifest.id) == manifest.trials
        assert list(runs.read(session, TracedRun, manifest.id)) == [run]
        assert summaries.of_experiment(session, manifest.id)[1].median_ms == run.wall_ms
    database.dispose()


def test_artifacts_are_stored_once_and_only_under_the_lease(do, abilities, experiment_id):
    def store(held, repetition, content):
        digest = hashlib.sha256(content).hexdigest()
        listed = [Artifact(name="a", size_bytes=len(content), digest=digest)]
        made = run(repetition).model_copy(update={"artifacts": listed})
        do(jobs.store_run, held, made, {"a": content})

    held = do(jobs.claim, "a", abilities, LASTING)
    store(held, 1, b"first")
    store(held, 1, b"again")
    do(jobs.release, held)
    with pytest.raises(jobs.LeaseLostError):
        store(held, 2, b"late")
    assert [do(artifacts.content, experiment_id, 1, n, "a") for n in (1, 2)] == [b"first", None]


def test_a_job_has_one_holder(sessions, abilities, experiment_id):
    with sessions.begin() as first, sessions.begin() as second:
        assert jobs.claim(first, "a", abilities, LASTING).experiment_id == experiment_id
        assert jobs.claim(second, "b", abilities, LASTING) is None


def test_a_worker_that_wakes_late_can_write_nothing(do, abilities, experiment_id):
    late = do(jobs.claim, "a", abilities, LASTING)
    do(jobs.store_run, late, run(1))
    do(jobs.renew, late, EXPIRED)
    for write, argument in ((jobs.store_run, run(2)), (jobs.renew, LASTING)):
        with pytest.raises(jobs.LeaseLostError):
            do(write, late, argument)
    assert do(jobs.requeue_expired) == [late.job_id]
    successor = do(jobs.claim, "b", abilities, LASTING)
    assert successor.finished == {(1, 1)}

    writes = [
        (jobs.store_run, run(2)),
        (jobs.renew, LASTING),
        (jobs.finish, "done"),
        (jobs.release,),
    ]
    for write, *arguments in writes:
        with pytest.raises(jobs.LeaseLostError):
            do(write, late, *arguments)
    progress = do(experiments.progress, experiment_id)
    assert (progress.status, progress.runs_finished) == ("running", 1)
    assert do(jobs.requeue_expired) == []


def test_a_worker_frozen_inside_a_write_does_not_block_the_reaper(
    servers, do, abilities, experiment_id
):
    held = do(jobs.claim, "a", abilities, LASTING)
    database = connect(servers, stall_limit_s=2)
    with sessions_of(database)() as frozen:
        jobs.store_run(frozen, held, run(1))
        do(jobs.expire, "it froze", "a")
        assert do(jobs.requeue_expired) == [held.job_id]
        with pytest.raises(CONNECTION_LOST):
            frozen.commit()
    database.dispose()
    assert do(experiments.progress, experiment_id).runs_finished == 0


def test_a_run_is_stored_once_and_read_back_whole(do, abilities, experiment_id):
    held, first = do(jobs.claim, "a", abilities, LASTING), run(1)
    do(jobs.store_run, held, first)
    do(jobs.store_run, held, run(1, wall_ms=2))
    assert do(lambda session: list(runs.read(session, Run, experiment_id))) == [first]


def test_a_job_that_keeps_losing_its_worker_fails(do, abilities, experiment_id):
    for _ in range(jobs.MAX_LAPSES):
        assert do(jobs.claim, "a", abilities, EXPIRED)
        do(jobs.requeue_expired)
    progress = do(experiments.progress, experiment_id)
    assert progress.status == "failed"
    assert "stopped 3 times" in progress.errors[0]


def test_only_the_dead_task_loses_its_lease(do, abilities, experiment_id):
    held = do(jobs.claim, "a", abilities, LASTING, "task")
    do(jobs.expire, "it died", "b")
    do(jobs.expire, "it died", "a", "another task")
    assert do(jobs.requeue_expired) == []
    do(jobs.expire, "it died", "a", "task")
    assert do(jobs.requeue_expired) == [held.job_id]


def test_a_retry_replaces_mishaps_and_keeps_findings(do, abilities, experiment_id):
    held = do(jobs.claim, "a", abilities, LASTING)
    for repetition, status in enumerate(("wrong", "timeout", "aborted"), 1):
        ended = run(repetition).model_copy(update={"status": status, "error": "too slow"})
        do(jobs.store_run, held, ended)
    with pytest.raises(ConflictError, match="has not ended"):
        do(retries.retry, experiment_id)
    do(jobs.finish, held, "done")
    assert do(summaries.of_experiment, experiment_id)[1].statuses["timeout"] == 1

    assert do(retries.retry, experiment_id) == {"loopback"}
    again = do(jobs.claim, "a", abilities, LASTING)
    assert again.finished == {(1, 1), (1, 3)}
    do(jobs.store_run, again, run(2))
    do(jobs.finish, again, "done")
    assert do(summaries.of_experiment, experiment_id)[1].statuses == {
        "wrong": 1,
        "ok": 1,
        "aborted": 1,
    }
    assert do(lambda session: session.get(ExperimentRow, experiment_id).warnings) == [
        "Trial 1 was retried after 1 of its runs had failed: too slow"
    ]
    with pytest.raises(ConflictError, match="no run has failed or is missing"):
        do(retries.retry, experiment_id)


def test_a_retry_that_could_not_run_removes_nothing(do, abilities, experiment_id):
    held = do(jobs.claim, "a", abilities, LASTING)
    do(jobs.store_run, held, run(1).model_copy(update={"status": "failed"}))
    do(jobs.finish, held, "done")
    rebuilt = Abilities([abilities.engines[0].model_copy(update={"digest": "0"})], abilities.sites)
    do(workers.publish, "a", rebuilt)
    with pytest.raises(ConflictError, match="the engine has changed"):
        do(retries.retry, experiment_id)
    progress = do(experiments.progress, experiment_id)
    assert (progress.status, progress.run_statuses) == ("done", {"failed": 1})


def test_a_job_that_fills_the_disk_every_time_fails(sessions, do, abilities, experiment_id):
    for _ in range(jobs.MAX_LAPSES):
        held = do(jobs.claim, "a", abilities, LASTING)
        HeldJob(sessions, held, LASTING).work(lambda _: Path("/dev/full").write_text("more"))
        do(jobs.requeue_expired)
    assert "the last time, its disk was full" in do(experiments.progress, experiment_id).errors[0]


def test_wake_ups_do_not_pile_up(servers, sessions, experiment_id):
    with redis.Redis.from_url(servers.redis_url.replace("redis+socket", "unix")) as client:
        with celery_app(servers) as broker:
            for _ in range(3):
                reap(sessions, broker)
        assert client.llen("mpcbed:site.loopback") == 1
        client.flushall()


def test_a_cancel_holds_even_if_the_holder_is_dead(do, abilities, experiment_id):
    do(jobs.claim, "a", abilities, EXPIRED)
    do(jobs.cancel, experiment_id)
    do(jobs.requeue_expired)
    assert do(experiments.progress, experiment_id).status == "cancelled"


def test_only_the_pinned_engine_runs_an_experiment(do, abilities, experiment_id):
    rebuilt = Abilities([abilities.engines[0].model_copy(update={"digest": "0"})], abilities.sites)
    assert do(jobs.claim, "a", rebuilt, LASTING) is None
    do(jobs.fail_unrunnable, [rebuilt, abilities])
    assert do(experiments.progress, experiment_id).status == "queued"
    do(jobs.fail_unrunnable, [rebuilt])
    assert "the engine has changed" in do(experiments.progress, experiment_id).errors[0]


def test_up_uses_existing_servers_and_finds_a_job_whose_wake_up_was_lost(
    servers, experiment_id, tmp_path
):
    urls = {"MPCBED_DATABASE_URL": servers.database_url, "MPCBED_REDIS_URL": servers.redis_url}
    with Stack(tmp_path / "data", **urls) as stack:
        assert stack.finished(experiment_id)["run_statuses"] == {"ok": 3}
        assert stack.finished(stack.submit(spec()))["status"] == "done"
    assert not (tmp_path / "data/postgres").exists()
