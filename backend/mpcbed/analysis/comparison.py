"""Trials set against each other: in pairs, against a baseline, or to find the best."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

import numpy as np
from pydantic import BaseModel, Field, JsonValue

from mpcbed.analysis.ratio import DEFAULT_THRESHOLD_PERCENT, Ratio, ratio_of
from mpcbed.results import Run, is_rate
from mpcbed.spec.errors import SpecError, look_up
from mpcbed.trial import AXIS_TITLES, Trial

_DIGEST_DIGITS = 12

Role = Literal["baseline", "candidate"]


@dataclass(frozen=True)
class Sample:
    """One measurement of a trial's ok runs, and what it was measured under."""

    experiment: UUID
    trial: Trial
    values: Sequence[float]
    other_runs: int = 0
    runs_with_warnings: int = 0
    timings: frozenset[str] = frozenset()
    # What its runs said, for a transport that decides late.
    encrypted: bool | None = None
    machines: frozenset[str] = frozenset()
    # Planned, and not stored.
    missing_runs: int = 0
    self_reported: bool = False

    @property
    def median(self) -> float | None:
        return round(float(np.median(self.values)), 6) if len(self.values) else None


class Side(BaseModel):
    role: Role
    experiment: UUID
    trial: int
    title: str
    n: int
    other_runs: int = Field(description="Those that were not ok.")
    missing_runs: int = Field(description="Those that were planned, and have not been made.")
    runs_with_warnings: int
    median: float | None


class Pair(Ratio):
    baseline: Side
    candidate: Side
    warnings: list[str] = Field(description="What else differs, that could explain the ratio.")


class Comparison(BaseModel):
    measurement: str
    threshold_percent: float
    pairs: list[Pair]
    unmatched: list[Side] = Field(description="Trials that the other side has no counterpart for.")


class Winner(BaseModel):
    """The least median wins, or of a rate the greatest. A trial with a run not ok cannot."""

    outcome: Literal["win", "tie", "too-few-runs", "alone", "none"]
    best: int | None
    tied: list[int] = Field(description="The others that cannot be told from the best.")
    runner_up: int | None
    margin: Ratio | None = Field(description="The runner-up over the best; inverse for a rate.")
    left_out: list[int] = Field(description="They have runs that were not ok, or no value.")


def machines_of(hosts: JsonValue) -> frozenset[str]:
    """Given the `hosts` of a run's provenance."""
    return frozenset(
        f"{host.get('cpu')} × {host.get('cpu_count')}, {host.get('kernel')}"
        for host in (hosts if isinstance(hosts, list) else [])
        if isinstance(host, dict)
    )


def sample_of(
    experiment: UUID, trial: Trial, runs: Sequence[Run], measurement: str, repetitions: int
) -> Sample:
    ok = [run for run in runs if run.status == "ok"]
    encrypted = [run.encrypted for run in ok if run.encrypted is not None]
    return Sample(
        experiment,
        trial,
        [value for run in ok if (value := run.measured(measurement)) is not None],
        other_runs=len(runs) - len(ok),
        missing_runs=repetitions - len(runs),
        runs_with_warnings=sum(bool(run.warnings) for run in ok),
        timings=frozenset(run.timing for run in ok if run.timing),
        self_reported=any(measurement in run.self_reported for run in ok),
        encrypted=all(encrypted) if encrypted else None,
        machines=frozenset().union(*(machines_of(run.provenance.get("hosts")) for run in ok)),
    )


def compare(
    baselines: Sequence[Sample],
    candidates: Sequence[Sample],
    measurement: str,
    threshold_percent: float = DEFAULT_THRESHOLD_PERCENT,
    *,
    one_baseline: bool = False,
) -> Comparison:
    """Pairs the trials that have the same key, or sets every candidate against the one baseline."""
    by_key = {sample.trial.key: sample for sample in reversed(baselines)}
    # The same combination may be in an experiment twice, under two labels.
    by_title = {(sample.trial.key, sample.trial.title): sample for sample in baselines}

    def counterpart(trial: Trial) -> Sample | None:
        if one_baseline:
            return baselines[0]
        return by_title.get((trial.key, trial.title)) or by_key.get(trial.key)

    matches = [(counterpart(sample.trial), sample) for sample in candidates]
    used = {baseline.trial.number for baseline, _ in matches if baseline}
    lonely = [_side(sample, "baseline") for sample in baselines if sample.trial.number not in used]
    lonely += [_side(sample, "candidate") for baseline, sample in matches if baseline is None]
    return Comparison(
        measurement=measurement,
        threshold_percent=threshold_percent,
        pairs=[pair_of(base, sample, threshold_percent) for base, sample in matches if base],
        unmatched=lonely,
    )


def pair_of(baseline: Sample, candidate: Sample, threshold_percent: float) -> Pair:
    return Pair(
        **dict(ratio_of(candidate.values, baseline.values, threshold_percent)),
        baseline=_side(baseline, "baseline"),
        candidate=_side(candidate, "candidate"),
        warnings=[
            f"The {what} differs: {before} in the baseline, {after} here."
            for what, read in _CONDITIONS.items()
            if (before := read(baseline)) and (after := read(candidate)) and before != after
        ]
        + _caveats(baseline, "baseline")
        + _caveats(candidate, "candidate"),
    )


def baselines_of(trials: Sequence[Trial], baseline: str) -> dict[int, int]:
    """For each trial that has one, its baseline. Raises SpecError.

    `baseline` is a trial's number, or an axis and one of its titles, as in `transport:tcp`. Then
    a trial's baseline is the one that has this title, and is like it on every other axis.
    """
    numbers = {str(trial.number): trial.number for trial in trials}
    if baseline.strip() in numbers:
        return dict.fromkeys(numbers.values(), numbers[baseline.strip()])
    axis, colon, title = baseline.partition(":")
    if not colon:
        raise SpecError("baseline", "expected a trial's number, or a choice such as transport:tcp")
    read = look_up("axis", axis, AXIS_TITLES, "baseline")
    titles = {each: each for each in map(read, trials)}
    title = titles.get(title) or look_up(axis, title, titles, "baseline")

    def rest(trial: Trial) -> tuple[str, ...]:
        return tuple(other(trial) for other in AXIS_TITLES.values() if other is not read)

    chosen = {rest(trial): trial.number for trial in trials if read(trial) == title}
    return {trial.number: chosen[key] for trial in trials if (key := rest(trial)) in chosen}


def against_baselines(
    samples: Sequence[Sample], baselines: Mapping[int, int], threshold_percent: float
) -> list[Pair]:
    """Baselines get no pair with themselves."""
    by_number = {sample.trial.number: sample for sample in samples}
    return [
        pair_of(by_number[baseline], by_number[number], threshold_percent)
        for number, baseline in baselines.items()
        if number != baseline
    ]


def winner_of(
    rivals: Sequence[Sample], threshold_percent: float, measurement: str = "wall_ms"
) -> Winner:
    rate = is_rate(measurement)
    fit = [each for each in rivals if len(each.values) and not each.other_runs]
    fit.sort(key=lambda sample: sample.median or 0, reverse=rate)
    numbers = [each.trial.number for each in fit]
    left_out = [each.trial.number for each in rivals if each.trial.number not in numbers]
    duels = [(fit[0], each) if rate else (each, fit[0]) for each in fit[1:]]
    ratios = [_margin(larger, smaller, threshold_percent) for larger, smaller in duels]
    tied = {n: r.verdict for n, r in zip(numbers[1:], ratios, strict=True) if r.verdict != "higher"}
    outcome = "none" if not fit else "alone" if not ratios else "tie" if tied else "win"
    return Winner(
        outcome="too-few-runs" if "too-few-runs" in tied.values() else outcome,
        best=next(iter(numbers), None),
        tied=list(tied),
        runner_up=next(iter(numbers[1:]), None),
        margin=next(iter(ratios), None),
        left_out=left_out,
    )


def _margin(larger: Sample, smaller: Sample, threshold_percent: float) -> Ratio:
    """Nothing at all, as of bytes in a phase, beats something, though by no ratio."""
    if max(smaller.values) == 0 < min(larger.values):
        return Ratio(ratio=None, ci_low=None, ci_high=None, verdict="higher")
    return ratio_of(larger.values, smaller.values, threshold_percent)


def _side(sample: Sample, role: Role) -> Side:
    return Side(
        role=role,
        missing_runs=sample.missing_runs,
        experiment=sample.experiment,
        trial=sample.trial.number,
        title=sample.trial.title,
        n=len(sample.values),
        other_runs=sample.other_runs,
        runs_with_warnings=sample.runs_with_warnings,
        median=sample.median,
    )


def _caveats(sample: Sample, role: Role) -> list[str]:
    if sample.self_reported:
        return [f"The {role}'s program reported this figure about itself."]
    return [f"The {role}'s time includes its start-up."] if "process" in sample.timings else []


def _listed(words: Iterable[str]) -> str:
    return " and ".join(sorted(words))


def _encryption(sample: Sample) -> str | None:
    encrypted = sample.encrypted if sample.trial.encrypted is None else sample.trial.encrypted
    return None if encrypted is None else "encrypted" if encrypted else "not encrypted"


_CONDITIONS: dict[str, Callable[[Sample], str | None]] = {
    "machine": lambda sample: _listed(sample.machines),
    "engine version": lambda s: f"{s.trial.engine} {s.trial.engine_digest[:_DIGEST_DIGITS]}",
    "timing": lambda sample: _listed(sample.timings),
    "encryption": _encryption,
    "security model": lambda sample: sample.trial.security_model,
}
