"""A trial's statistics, over its ok runs."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np
from pydantic import BaseModel, Field

from mpcbed.results import Measurements, RunOutline, RunStatus, Timing

CONFIDENCE = 0.95
_DIGITS = 6
_EXAMPLES_KEPT = 3


class Summary(BaseModel):
    n: int = Field(description="The number of ok runs. Only they enter the statistics.")
    statuses: dict[RunStatus, int] = Field(description="How many runs ended in each way.")
    verified: bool = Field(description="There are ok runs, and each was verified.")
    median_ms: float | None
    mean_ms: float | None
    stdev_ms: float | None
    ci_low_ms: float | None = Field(description="95% interval of the median; needs six runs.")
    ci_high_ms: float | None
    medians: dict[str, float] = Field(description="The median of every measurement and rate.")
    intervals: dict[str, list[float]] = Field(
        default={}, description="The ends of the 95% interval of each median with six runs."
    )
    chosen_transports: list[str] = Field(description="What a transport that picks another picked.")
    choice_reasons: list[str] = Field(description="The first few that differ.")
    encrypted: bool | None = Field(description="Whether all runs that tell were encrypted.")
    runs_with_warnings: int
    warnings: list[str] = Field(description="The first few that differ.")
    errors: list[str] = Field(description="The first few that differ.")
    timings: list[Timing] = Field(default=[], description="How the ok runs were timed.")
    self_reported: list[str] = Field(default=[], description="Measurements that are its own word.")
    chosen_plans: list[str] = Field(default=[], description="What a protocol that plans chose.")
    plan_reasons: list[str] = Field(default=[], description="For the first few of those.")


def summarise(runs: Sequence[RunOutline]) -> Summary:
    ok = [run for run in runs if run.status == "ok"]
    taken = {
        name: values
        for name in Measurements.model_fields
        if (values := sorted(value for run in ok if (value := getattr(run, name)) is not None))
    }
    for name in sorted({name for run in ok for name in run.rates}):
        taken[name] = sorted(run.rates[name] for run in ok if name in run.rates)
    medians = {name: _rounded(np.median(values)) for name, values in taken.items()}
    intervals = {
        name: list(ends) for name, values in taken.items() if (ends := median_interval(values))
    }
    walls = taken.get("wall_ms", [])
    low, high = intervals.get("wall_ms") or (None, None)
    encrypted = [run.encrypted for run in runs if run.encrypted is not None]
    reasons = {run.chosen_plan: run.plan_reason for run in reversed(runs) if run.chosen_plan}
    plans = sorted(reasons)
    return Summary(
        n=len(ok),
        statuses=Counter(run.status for run in runs),
        verified=bool(ok) and all(run.verified for run in ok),
        median_ms=medians.get("wall_ms"),
        mean_ms=_rounded(np.mean(walls)) if walls else None,
        stdev_ms=_rounded(np.std(walls, ddof=1)) if len(walls) > 1 else None,
        ci_low_ms=low,
        ci_high_ms=high,
        medians=medians,
        intervals=intervals,
        chosen_transports=sorted({run.chosen_transport for run in runs if run.chosen_transport}),
        choice_reasons=_examples([run.choice_reason for run in runs if run.choice_reason]),
        encrypted=all(encrypted) if encrypted else None,
        runs_with_warnings=sum(bool(run.warnings) for run in runs),
        warnings=_examples([warning for run in runs for warning in run.warnings]),
        errors=_examples([run.error for run in runs if run.error]),
        timings=sorted({run.timing for run in ok if run.timing}),
        self_reported=[name for name in taken if any(name in run.self_reported for run in ok)],
        chosen_plans=plans,
        plan_reasons=_examples([reason for plan in plans if (reason := reasons[plan])]),
    )


def median_interval(ordered: Sequence[float]) -> tuple[float, float] | None:
    """The distribution-free interval: two order statistics, chosen by the binomial distribution."""
    rank = _interval_rank(len(ordered))
    return (ordered[rank - 1], ordered[-rank]) if rank else None


@cache
def _interval_rank(n: int) -> int:
    """Counted exactly, because SciPy would add a third of a second to every command's start."""
    room = int(2**n * Fraction(1 - CONFIDENCE) / 2)
    rank, ways = 0, 1
    while (room := room - ways) >= 0:
        ways = ways * (n - rank) // (rank + 1)
        rank += 1
    return rank


def _rounded(value: np.floating | float) -> float:
    return round(float(value), _DIGITS)


def _examples(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(texts))[:_EXAMPLES_KEPT]
