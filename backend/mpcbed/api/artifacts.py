"""The files that an experiment's runs made."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Response, status

from mpcbed.api.dependencies import SessionDep
from mpcbed.api.downloads import COUNTED
from mpcbed.api.experiments import ExperimentDep
from mpcbed.api.exports import Trials
from mpcbed.api.paging import Limit, Offset, Page
from mpcbed.api.results import Number
from mpcbed.contract import ARTIFACT_NAME_PATTERN
from mpcbed.results import RunArtifacts
from mpcbed.selection import select_trials
from mpcbed.store import artifacts, experiments

router = APIRouter(prefix="/experiments/{experiment_id}", tags=["artifacts"])


class BytesResponse(Response):
    media_type = "application/octet-stream"


@router.get("/artifacts")
def list_artifacts(
    experiment: ExperimentDep,
    session: SessionDep,
    trials: Trials = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Page[RunArtifacts]:
    """An item for each run that has any, in the order of trial and repetition."""
    numbers = None
    if trials is not None:
        chosen = select_trials(experiments.trials(session, experiment.id), trials)
        numbers = [trial.number for trial in chosen]
    items, total = artifacts.page(session, experiment.id, numbers, limit, offset)
    return Page(items=items, total=total)


@router.get(
    "/trials/{trial}/runs/{repetition}/artifacts/{name}",
    response_class=BytesResponse,
    dependencies=COUNTED,
)
def download_artifact(
    experiment: ExperimentDep,
    trial: Number,
    repetition: Number,
    name: Annotated[str, Path(pattern=ARTIFACT_NAME_PATTERN)],
    session: SessionDep,
) -> BytesResponse:
    """Never as a page, whatever it holds."""
    content = artifacts.content(session, experiment.id, trial, repetition, name)
    if content is None:
        raise HTTPException(status.HTTP_404_NOT_FOUND, "this run has no artifact of this name")
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "X-Content-Type-Options": "nosniff",
    }
    return BytesResponse(content, headers=headers)
