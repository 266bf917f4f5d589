"""Submitting, following and cancelling experiments."""

import hashlib
import json
import logging
from collections.abc import AsyncIterator
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request, Response, status
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse
from pydantic import BaseModel, ConfigDict, Field, JsonValue
from sqlalchemy.orm import Session

from mpcbed.accounts import ADMINISTRATOR
from mpcbed.api.callers import GuestDep, OwnerDep
from mpcbed.api.catalog import catalog_of
from mpcbed.api.dependencies import Service, ServiceDep, SessionDep
from mpcbed.api.paging import Limit, Offset, Page
from mpcbed.api.texts import NO_NUL
from mpcbed.api.uploads import SELF_LIMITED
from mpcbed.broker import wake_workers
from mpcbed.logs import about
from mpcbed.planning import Plan, plan_experiment
from mpcbed.selection import select_trials
from mpcbed.spec.document import MAX_SPEC_BYTES, read_document
from mpcbed.spec.errors import SpecError, quoted
from mpcbed.spec.model import MAX_NAME_LENGTH
from mpcbed.store import experiments, jobs, retries, sharing
from mpcbed.store.experiments import Progress, Submission
from mpcbed.store.files import StoredFiles
from mpcbed.trial import Trial, by_network

_LONGEST_NOTE = 20_000
_SPEC_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": {"$ref": "#/components/schemas/Spec"}},
            "application/yaml": {"schema": {"type": "string"}},
        },
    }
}

router = APIRouter(prefix="/experiments", tags=["experiments"])
logger = logging.getLogger(__name__)


class Labels(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str | None = Field(None, min_length=1, max_length=MAX_NAME_LENGTH, pattern=NO_NUL)
    note: str | None = Field(None, max_length=_LONGEST_NOTE, pattern=NO_NUL)


async def _document(request: Request) -> dict[str, JsonValue]:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > MAX_SPEC_BYTES:
            break
    as_json = request.headers.get("content-type", "").lower().startswith("application/json")
    return await run_in_threadpool(read_document, bytes(content), as_json=as_json)


def existing_experiment(
    experiment_id: UUID, session: SessionDep, owner: OwnerDep = ADMINISTRATOR
) -> Progress:
    """Another user's is as absent as one that never was."""
    is_theirs = sharing.owner_of(session, "experiment", experiment_id) == owner
    progress = experiments.progress(session, experiment_id) if is_theirs else None
    if progress is None:
        raise HTTPException(status.HTTP_404_NOT_FOUND, "no experiment has this id")
    return progress


def selected(
    session: Session, text: str, place: str, owner: UUID = ADMINISTRATOR
) -> tuple[Progress, list[Trial]]:
    """Reads `ID`, or `ID:1,4-6`."""
    experiment_id, _, numbers = text.partition(":")
    try:
        experiment = existing_experiment(UUID(experiment_id.strip()), session, owner)
    except ValueError:
        raise SpecError(place, f"{quoted(experiment_id)} is not an experiment's id") from None
    return experiment, select_trials(experiments.trials(session, experiment.id), numbers or None)


DocumentDep = Annotated[dict[str, JsonValue], Depends(_document)]
ExperimentDep = Annotated[Progress, Depends(existing_experiment)]


def _log(experiment_id: UUID, event: str) -> None:
    with about(experiment_id):
        logger.info(event)


def _plan(document: dict[str, JsonValue], session: Session, service: Service, owner: UUID) -> Plan:
    files = StoredFiles(session, service.settings.circuit_cache, owner)
    return plan_experiment(document, catalog_of(session, owner, versions=True), files)


@router.post("/preview", openapi_extra=_SPEC_BODY, max_body_size=SELF_LIMITED)
def preview_experiment(
    document: DocumentDep, session: SessionDep, service: ServiceDep, owner: OwnerDep = ADMINISTRATOR
) -> Plan:
    """Runs nothing."""
    return _plan(document, session, service, owner)


@router.post(
    "", status_code=status.HTTP_201_CREATED, openapi_extra=_SPEC_BODY, max_body_size=SELF_LIMITED
)
def submit_experiment(
    document: DocumentDep,
    session: SessionDep,
    service: ServiceDep,
    request: Request,
    response: Response,
    idempotency_key: Annotated[str | None, Header(min_length=1, max_length=255)] = None,
    owner: OwnerDep = ADMINISTRATOR,
) -> Progress:
    """The same spec with the same Idempotency-Key gives the same experiment."""
    submission = Submission(
        idempotency_key=idempotency_key,
        request_digest=hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest(),
        owner_id=owner,
    )
    experiment_id = experiments.find_repeated(session, submission)
    if experiment_id is None:
        plan = _plan(document, session, service, owner)
        experiment_id = experiments.create(session, plan, submission)
        session.commit()
        _log(experiment_id, f"submitted, with {plan.runs} runs")
        wake_workers(service.broker, [job[0].network.site for job in by_network(plan.trials)])
    response.headers["Location"] = f"{request.url.path}/{experiment_id}"
    return existing_experiment(experiment_id, session, owner)


@router.get("")
def list_experiments(
    session: SessionDep,
    limit: Limit = 50,
    offset: Offset = 0,
    q: Annotated[str, Query(max_length=1000, pattern=NO_NUL)] = "",
    owner: OwnerDep = ADMINISTRATOR,
) -> Page[Progress]:
    """The newest first. Each word of `q` must be in the name, the note, the id or an axis."""
    items, total = experiments.page(session, limit, offset, q, owner)
    return Page(items=items, total=total)


@router.patch("/{experiment_id}")
def relabel_experiment(
    experiment: ExperimentDep, labels: Labels, session: SessionDep, owner: OwnerDep = ADMINISTRATOR
) -> Progress:
    """What is left out stays as it is."""
    experiments.relabel(session, experiment.id, labels.name, labels.note)
    session.commit()
    return existing_experiment(experiment.id, session, owner)


@router.delete("/{experiment_id}", status_code=status.HTTP_204_NO_CONTENT)
def delete_experiment(experiment: ExperimentDep, session: SessionDep) -> None:
    """With all its runs, for good."""
    if experiment.finished_at is None:
        raise HTTPException(status.HTTP_409_CONFLICT, "it has not ended; cancel it first")
    experiments.remove(session, experiment.id)
    session.commit()
    _log(experiment.id, "deleted")


@router.post("/{experiment_id}/cancel")
def cancel_experiment(
    experiment: ExperimentDep, session: SessionDep, owner: OwnerDep = ADMINISTRATOR
) -> Progress:
    """Keeps the finished runs. The status is `cancelled` once the processes have stopped."""
    jobs.cancel(session, experiment.id)
    session.commit()
    _log(experiment.id, "cancel requested")
    session.expire_all()
    return existing_experiment(experiment.id, session, owner)


@router.post("/{experiment_id}/retry")
def retry_experiment(
    experiment: ExperimentDep, session: SessionDep, service: ServiceDep, owner: OwnerDep
) -> Progress:
    """Makes the runs that failed, timed out, were cancelled or are missing. The others stay.

    What had gone wrong is added to the experiment's warnings.
    """
    sites = retries.retry(session, experiment.id)
    session.commit()
    _log(experiment.id, "retried")
    wake_workers(service.broker, sites)
    return existing_experiment(experiment.id, session, owner)


@router.get("/{experiment_id}/events", response_class=EventSourceResponse)
async def follow_experiment(
    experiment: ExperimentDep, service: ServiceDep, guest: GuestDep = False
) -> AsyncIterator[Progress]:
    """An event now and at every change. The stream ends when the experiment has."""
    yield experiment
    async for latest in service.progress.changes(experiment):
        if guest and not latest.shared:
            return
        yield latest
