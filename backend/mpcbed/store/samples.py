"""One measurement of many trials, gathered by the database."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import cast, func, select
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Session

from mpcbed.analysis.comparison import Sample, machines_of
from mpcbed.results import Measurement, is_rate
from mpcbed.store.tables import ExperimentRow, RunRow
from mpcbed.trial import Trial


def read(
    session: Session,
    experiment_id: UUID,
    trials: Sequence[Trial],
    measurement: Measurement,
    *,
    with_machines: bool = False,
) -> list[Sample]:
    """Finding the machines reads every run's provenance."""
    rate = is_rate(measurement)
    value = RunRow.rates[measurement].as_float() if rate else getattr(RunRow, measurement)
    ok = RunRow.status == "ok"
    own = (RunRow.experiment_id == experiment_id, RunRow.trial.in_([t.number for t in trials]))
    gathered = select(
        RunRow.trial,
        func.array_agg(value).filter(ok, value.is_not(None)),
        func.count(),
        func.count().filter(~ok),
        func.count().filter(ok, func.jsonb_array_length(RunRow.warnings) > 0),
        func.array_agg(RunRow.timing.distinct()).filter(ok, RunRow.timing.is_not(None)),
        func.bool_and(RunRow.encrypted).filter(ok),
        func.bool_or(RunRow.self_reported.has_key(measurement)).filter(ok),
    )
    rows = {row[0]: row[1:] for row in session.execute(gathered.where(*own).group_by(RunRow.trial))}
    machines: defaultdict[int, frozenset[str]] = defaultdict(frozenset)
    if with_machines:
        hosts = select(RunRow.trial, cast(RunRow.provenance["hosts"], JSONB)).where(*own, ok)
        for number, described in session.execute(hosts.distinct()):
            machines[number] |= machines_of(described)

    repetitions: int = session.get_one(ExperimentRow, experiment_id).spec["repetitions"]

    def sample(trial: Trial) -> Sample:
        if trial.number not in rows:
            return Sample(experiment_id, trial, [], missing_runs=repetitions)
        values, stored, others, warned, timings, encrypted, own_word = rows[trial.number]
        return Sample(
            experiment_id,
            trial,
            values or [],
            other_runs=others,
            runs_with_warnings=warned,
            timings=frozenset(map(str, timings or [])),
            encrypted=encrypted,
            self_reported=bool(own_word),
            machines=machines[trial.number],
            missing_runs=repetitions - stored,
        )

    return list(map(sample, trials))
