"""Ratios between trials, and the best among several."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from mpcbed.accounts import ADMINISTRATOR
from mpcbed.analysis.comparison import (
    Comparison,
    Pair,
    Sample,
    Winner,
    against_baselines,
    baselines_of,
    compare,
    winner_of,
)
from mpcbed.analysis.ratio import DEFAULT_THRESHOLD_PERCENT
from mpcbed.api.callers import OwnerDep
from mpcbed.api.dependencies import SessionDep
from mpcbed.api.experiments import ExperimentDep, selected
from mpcbed.api.paging import Page
from mpcbed.results import Measurement
from mpcbed.spec.errors import SpecError
from mpcbed.spec.expansion import MAX_COMBINATIONS
from mpcbed.store import experiments, samples

_THRESHOLD = "A smaller difference is not called one, however certain it is."
_SIDE = "An experiment's id, or some of its trials, as in `ID:3` or `ID:1,4-6`."

Threshold = Annotated[float, Query(ge=0, le=1e6, description=_THRESHOLD)]
Baseline = Annotated[
    str, Query(description="A trial's number, or an axis and a title, as in `transport:tcp`.")
]

router = APIRouter(tags=["comparisons"])


class Contests(BaseModel):
    groups: list[list[int]] = Field(max_length=MAX_COMBINATIONS, description="Of rival trials.")
    measurement: Measurement = "wall_ms"
    threshold_percent: float = Field(
        DEFAULT_THRESHOLD_PERCENT, ge=0, le=1e6, description=_THRESHOLD
    )


@router.get("/comparisons")
def compare_trials(
    baseline: Annotated[str, Query(description=_SIDE)],
    candidate: Annotated[str, Query(description=_SIDE)],
    session: SessionDep,
    measurement: Measurement = "wall_ms",
    threshold_percent: Threshold = DEFAULT_THRESHOLD_PERCENT,
    owner: OwnerDep = ADMINISTRATOR,
) -> Comparison:
    """Pairs trials by their key. If `baseline` names one trial, all are set against that."""

    def side(text: str, place: str) -> list[Sample]:
        experiment, trials = selected(session, text, place, owner)
        return samples.read(session, experiment.id, trials, measurement, with_machines=True)

    baselines = side(baseline, "baseline")
    alone = ":" in baseline and len(baselines) == 1
    candidates = side(candidate, "candidate")
    return compare(baselines, candidates, measurement, threshold_percent, one_baseline=alone)


@router.get("/experiments/{experiment_id}/ratios")
def list_ratios(
    experiment: ExperimentDep,
    baseline: Baseline,
    session: SessionDep,
    measurement: Measurement = "wall_ms",
    threshold_percent: Threshold = DEFAULT_THRESHOLD_PERCENT,
) -> Page[Pair]:
    """A pair for each trial that has a baseline other than itself."""
    items = ratios(session, experiment.id, baseline, measurement, threshold_percent)
    return Page(items=items, total=len(items))


@router.post("/experiments/{experiment_id}/winners")
def find_winners(
    experiment: ExperimentDep, contests: Contests, session: SessionDep
) -> Page[Winner]:
    """One for each group, in their order. It changes nothing."""
    numbers = [number for group in contests.groups for number in group]
    if len(numbers) > MAX_COMBINATIONS or not all(
        1 <= n <= experiment.trial_count for n in numbers
    ):
        raise SpecError("groups", f"trials are numbered from 1 to {experiment.trial_count}")
    trials = experiments.trials(session, experiment.id, numbers)
    found = samples.read(session, experiment.id, trials, contests.measurement)
    read = {sample.trial.number: sample for sample in found}
    groups = ([read[number] for number in dict.fromkeys(group)] for group in contests.groups)
    items = [winner_of(each, contests.threshold_percent, contests.measurement) for each in groups]
    return Page(items=items, total=len(items))


def ratios(
    session: Session,
    experiment_id: UUID,
    baseline: str,
    measurement: Measurement,
    threshold_percent: float,
) -> list[Pair]:
    trials = experiments.trials(session, experiment_id)
    read = samples.read(session, experiment_id, trials, measurement)
    return against_baselines(read, baselines_of(trials, baseline), threshold_percent)
