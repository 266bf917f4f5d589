"""Results as CSV, JSON and LaTeX. The first two stream, in memory that does not grow with them."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import batched
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import StreamingResponse
from sqlalchemy.orm import Session

from mpcbed.analysis.ratio import DEFAULT_THRESHOLD_PERCENT
from mpcbed.api.callers import OwnerDep
from mpcbed.api.comparisons import Threshold, ratios
from mpcbed.api.dependencies import Service, ServiceDep, SessionDep
from mpcbed.api.downloads import COUNTED
from mpcbed.api.experiments import ExperimentDep, selected
from mpcbed.export import Level, Row, as_csv, as_json, columns_of, rows_of
from mpcbed.latex import latex_table
from mpcbed.results import Measurement, PhasedRun, RunOutline
from mpcbed.selection import select_trials
from mpcbed.store import experiments, runs, summaries
from mpcbed.store.database import snapshot
from mpcbed.store.experiments import Progress
from mpcbed.store.tables import ExperimentRow
from mpcbed.trial import Trial

_LINES_PER_CHUNK = 200
_WORDS_IN_A_FILE_NAME = 8

# An experiment, and the numbers of its trials or None for all.
Part = tuple[UUID, str | None]
Trials = Annotated[str | None, Query(description="As in `1,4-6`. All if left out.")]

router = APIRouter(tags=["exports"])


class CsvResponse(StreamingResponse):
    media_type = "text/csv"


class JsonRowsResponse(StreamingResponse):
    media_type = "application/json"


class LatexResponse(Response):
    media_type = "text/x-tex"


def attachment(experiment: Progress | None, ending: str) -> dict[str, str]:
    words = ["mpcbed"]
    if experiment:
        words = re.findall(r"[a-z0-9]+", experiment.name.lower())[:_WORDS_IN_A_FILE_NAME]
        words.append(experiment.id.hex[:8])
    return {"Content-Disposition": f'attachment; filename="{"-".join([*words, ending])}"'}


def _one(experiment: ExperimentDep, session: SessionDep, trials: Trials = None) -> list[Part]:
    if trials is not None:
        select_trials(experiments.trials(session, experiment.id), trials)
    return [(experiment.id, trials)]


def _several(
    session: SessionDep,
    owner: OwnerDep,
    select: Annotated[
        list[str] | None, Query(description="Each is `ID` or `ID:1,4-6`. Everything if left out.")
    ] = None,
) -> list[Part]:
    if select is None:
        return [(experiment_id, None) for experiment_id in experiments.all_ids(session, owner)]
    return [
        (selected(session, t, "select", owner)[0].id, t.partition(":")[2] or None) for t in select
    ]


OneDep = Annotated[list[Part], Depends(_one)]
SeveralDep = Annotated[list[Part], Depends(_several)]


@router.get(
    "/experiments/{experiment_id}/results.csv", response_class=CsvResponse, dependencies=COUNTED
)
def export_results(
    experiment: ExperimentDep,
    service: ServiceDep,
    level: Level = "runs",
    parts: Annotated[list[Part] | None, Depends(_one)] = None,
) -> CsvResponse:
    chunks = _chunks(service, parts or [(experiment.id, None)], level, as_csv)
    return CsvResponse(chunks, headers=attachment(experiment, f"{level}.csv"))


@router.get(
    "/experiments/{experiment_id}/results.json",
    response_class=JsonRowsResponse,
    dependencies=COUNTED,
)
def export_results_as_json(
    experiment: ExperimentDep, parts: OneDep, service: ServiceDep, level: Level = "runs"
) -> JsonRowsResponse:
    """A list of the CSV's rows."""
    chunks = _chunks(service, parts, level, as_json)
    return JsonRowsResponse(chunks, headers=attachment(experiment, f"{level}.json"))


@router.get("/results.csv", response_class=CsvResponse, dependencies=COUNTED)
def export_selection(parts: SeveralDep, service: ServiceDep, level: Level = "runs") -> CsvResponse:
    chunks = _chunks(service, parts, level, as_csv)
    return CsvResponse(chunks, headers=attachment(None, f"{level}.csv"))


@router.get("/results.json", response_class=JsonRowsResponse, dependencies=COUNTED)
def export_selection_as_json(
    parts: SeveralDep, service: ServiceDep, level: Level = "runs"
) -> JsonRowsResponse:
    chunks = _chunks(service, parts, level, as_json)
    return JsonRowsResponse(chunks, headers=attachment(None, f"{level}.json"))


@router.get("/experiments/{experiment_id}/table.tex", response_class=LatexResponse)
def export_table(
    experiment: ExperimentDep,
    session: SessionDep,
    trials: Trials = None,
    measurement: Measurement = "wall_ms",
    baseline: Annotated[str | None, Query(description="As for `ratios`.")] = None,
    threshold_percent: Threshold = DEFAULT_THRESHOLD_PERCENT,
) -> LatexResponse:
    """Its rows are in the order of `trials`."""
    chosen = select_trials(experiments.trials(session, experiment.id), trials)
    known = summaries.of_experiment(session, experiment.id)
    pairs = (
        ratios(session, experiment.id, baseline, measurement, threshold_percent)
        if baseline
        else None
    )
    named = (baseline or "").replace(":", " ", 1)
    if pairs and named.strip().isdigit():
        named = pairs[0].baseline.title
    results = [(trial, known[trial.number]) for trial in chosen]
    legend = f"{named}, with a threshold of {threshold_percent:g}%"
    table = latex_table(experiment.name, results, measurement, pairs, legend)
    return LatexResponse(table, headers=attachment(experiment, "table.tex"))


def _chunks(
    service: Service,
    parts: list[Part],
    level: Level,
    write: Callable[[list[str], Iterable[Row]], Iterator[str]],
) -> Iterator[str]:
    # So that an experiment deleted meanwhile does not cut the file short.
    with snapshot(service.sessions) as session:
        rates: set[str] = set()
        for part in parts:
            chosen = None if part[1] is None else [t.number for t in _trials(session, part)]
            rates.update(runs.rate_names(session, part[0], chosen))
        columns = columns_of((t for part in parts for t in _trials(session, part)), level, rates)
        rows = (row for part in parts for row in _rows(session, part, level))
        yield from map("".join, batched(write(columns, rows), _LINES_PER_CHUNK, strict=False))


def _trials(session: Session, part: Part) -> list[Trial]:
    trials = experiments.trials(session, part[0])
    return sorted(select_trials(trials, part[1]) if trials else [], key=lambda trial: trial.number)


def _rows(session: Session, part: Part, level: Level) -> Iterator[Row]:
    if trials := _trials(session, part):
        experiment_id, model = part[0], PhasedRun if level == "phases" else RunOutline
        stored = runs.read(session, model, experiment_id, trials=[t.number for t in trials])
        name = session.get_one(ExperimentRow, experiment_id).name
        yield from rows_of(str(experiment_id), name, trials, stored, level)
