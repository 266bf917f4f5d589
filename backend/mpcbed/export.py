"""Results as CSV or JSON, at three levels."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Literal, get_args

from pydantic_core import to_json

from mpcbed.analysis.links import NominalLink, nominal_link
from mpcbed.analysis.summary import summarise
from mpcbed.results import Measurements, PhasedRun, PhaseMeasurement, Run, RunOutline, RunStatus
from mpcbed.spec.entries import display
from mpcbed.trial import Trial

Level = Literal["runs", "summary", "phases"]
Row = dict[str, object]

_AXES = ("protocol", "workload", "transport", "network")
_FACTS = ("engine", "engine_digest", "connection", "parties", "security_model", "encrypted")
_TRIAL_COLUMNS = [
    *("experiment", "experiment_name", "trial", "trial_key"),
    *_AXES,
    *_FACTS,
    *NominalLink.model_fields,
]
_OTHER_STATUSES = [status for status in get_args(RunStatus) if status != "ok"]
_MEDIANS = [name for name in Measurements.model_fields if name != "wall_ms"]
_LEVEL_COLUMNS: dict[Level, list[str]] = {
    "runs": [
        *("repetition", "status", "verified", "timing", "chosen_transport"),
        *Measurements.model_fields,
        *("started_at", "choice_reason", "warnings", "error", "self_reported"),
        *("chosen_plan", "plan_reason"),
    ],
    "summary": [
        "n",
        *(f"n_{status}" for status in _OTHER_STATUSES),
        *("verified", "median_ms", "mean_ms", "stdev_ms", "ci_low_ms", "ci_high_ms"),
        *_MEDIANS,
        *("chosen_transport", "choice_reason", "runs_with_warnings", "warnings", "error"),
        *("timing", "self_reported", "chosen_plan", "plan_reason"),
    ],
    "phases": ["repetition", "status", *PhaseMeasurement.model_fields],
}
# A spreadsheet runs a cell that starts with one of these, even after white space.
_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_lines(
    experiment: str,
    name: str,
    trials: Sequence[Trial],
    runs: Iterable[Run],
    level: Level = "runs",
    rates: Iterable[str] = (),
) -> Iterator[str]:
    """`rates` names those of the runs, which are read only after the heading is written."""
    return as_csv(columns_of(trials, level, rates), rows_of(experiment, name, trials, runs, level))


def columns_of(trials: Iterable[Trial], level: Level, rates: Iterable[str] = ()) -> list[str]:
    parameters = sorted({column for trial in trials for column in _parameter_cells(trial)})
    rate_columns = [] if level == "phases" else sorted(set(rates))
    return [*_TRIAL_COLUMNS, *_LEVEL_COLUMNS[level], *rate_columns, *parameters]


def rows_of(
    experiment: str, name: str, trials: Sequence[Trial], runs: Iterable[RunOutline], level: Level
) -> Iterator[Row]:
    """`runs` are ordered by trial and repetition, and are read only as the rows are."""
    groups = groupby(runs, key=lambda run: run.trial)
    group = next(groups, None)
    for trial in trials:
        own: list[RunOutline] = []
        if group and group[0] == trial.number:
            own = list(group[1])
            group = next(groups, None)
        shared = {"experiment": experiment, "experiment_name": name} | _trial_cells(trial)
        for row in _rows(own, level):
            cells = row | shared
            if trial.encrypted is None:
                cells["encrypted"] = row["encrypted"]
            yield cells


def as_csv(columns: list[str], rows: Iterable[Row]) -> Iterator[str]:
    yield _line(columns)
    for row in rows:
        yield _line(map(row.get, columns))


def as_json(columns: list[str], rows: Iterable[Row]) -> Iterator[str]:
    yield "["
    for index, row in enumerate(rows):
        cells = to_json({column: row.get(column) for column in columns}).decode()
        yield f"{',' if index else ''}\n{cells}"
    yield "\n]\n"


def _trial_cells(trial: Trial) -> Row:
    return {
        "trial": trial.number,
        "trial_key": trial.key,
        **{axis: getattr(trial, axis).name for axis in _AXES},
        **{fact: getattr(trial, fact) for fact in _FACTS},
        **dict(nominal_link(trial)),
        **_parameter_cells(trial),
    }


def _parameter_cells(trial: Trial) -> Row:
    cells: Row = {}
    for axis in _AXES:
        choice = getattr(trial, axis)
        values = choice.parameters | ({"label": choice.label} if choice.label else {})
        cells |= {f"{axis}.{key}": value for key, value in values.items()}
    return cells


def _rows(runs: list[RunOutline], level: Level) -> list[Row]:
    if level == "runs":
        return [
            vars(run)
            | run.rates
            | {"warnings": " ".join(run.warnings), "self_reported": " ".join(run.self_reported)}
            for run in runs
        ]
    if level == "phases":
        return [
            run.model_dump(include={"repetition", "status", "encrypted"}) | dict(phase)
            for run in runs
            if isinstance(run, PhasedRun)
            for phase in run.phases
        ]
    summary = summarise(runs)
    counts = {f"n_{status}": summary.statuses.get(status, 0) for status in _OTHER_STATUSES}
    texts = {
        "chosen_transport": " ".join(summary.chosen_transports),
        "choice_reason": " ".join(summary.choice_reasons),
        "chosen_plan": ", ".join(summary.chosen_plans),
        "plan_reason": " ".join(summary.plan_reasons),
        "warnings": " ".join(summary.warnings),
        "error": " ".join(summary.errors),
        "timing": " ".join(summary.timings),
        "self_reported": " ".join(summary.self_reported),
    }
    return [{**dict(summary), **summary.medians, **counts, **texts}]


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case datetime():
            return value.astimezone(UTC).isoformat()
        case str():
            return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
        case int() | float() | list() | dict():
            return display(value)
    raise TypeError(f"no cell for {value!r}")


def _line(values: Iterable[object]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerow(map(_cell, values))
    return buffer.getvalue()
