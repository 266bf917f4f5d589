"""Progress and results in the terminal."""

import math
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from mpcbed.analysis.summary import Summary
from mpcbed.deployment import Deployment
from mpcbed.planning import Plan
from mpcbed.results import is_rate
from mpcbed.spec.expansion import LeftOut
from mpcbed.trial import AXIS_TITLES, Trial
from mpcbed_cli.output import err, out

_MEDIANS = {
    "connect_ms": ",.2f",
    "probe_ms": ",.2f",
    "predicted_ms": ",.2f",
    "ideal_ms": ",.2f",
    "payload_bytes": ",.0f",
    "rounds": ",.0f",
}
_FIGURE = ",.2f"
_LEFT_OUT_SHOWN = 20
_WIDTH_OF_A_FILE = 240


def progress_bar() -> Progress:
    # It is redrawn only between runs, because it shares the CPU with them.
    columns = (TextColumn("runs"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    return Progress(*columns, console=err, auto_refresh=False, redirect_stdout=False)


def print_plan(left_out: Sequence[LeftOut], warnings: Sequence[str]) -> None:
    for item in left_out[:_LEFT_OUT_SHOWN]:
        err.print(f"Left out: {item.combination}: {item.reason}")
    if len(left_out) > _LEFT_OUT_SHOWN:
        err.print(f"Left out: {len(left_out) - _LEFT_OUT_SHOWN} more")
    for warning in warnings:
        err.print(f"Warning: {warning}")


def print_estimate(plan: Plan, *, to_stderr: bool = False) -> None:
    console = err if to_stderr else out
    time = timedelta(seconds=math.ceil(plan.estimated_s))
    console.print(f"{len(plan.trials)} trials and {plan.runs} runs, in roughly {time}.")
    for each in plan.deployments:
        if each.prices_date:
            console.print(
                f"{each.network}: {_usd(each.vm_usd)} for {each.vms} VMs and "
                f"{_usd(each.traffic_usd)} for traffic, at the prices of {each.prices_date}. "
                f"The VMs stop after {each.lifetime_hours:.3g} hours at the latest, "
                f"having cost {_usd(each.lifetime_usd)}.",
                soft_wrap=True,
            )


class DeploymentSteps:
    """Prints each step of a deployment once."""

    def __init__(self) -> None:
        self._shown: dict[UUID, str] = {}

    def show(self, deployment: Deployment) -> None:
        step = deployment.progress or deployment.status
        if self._shown.get(deployment.id) != step:
            self._shown[deployment.id] = step
            err.print(f"{deployment.site}: {step}")
            if deployment.status == "destroyed" and deployment.warning:
                err.print(f"Warning: {deployment.warning}")


def print_results(results: Sequence[tuple[Trial, Summary]], *, to_stderr: bool = False) -> None:
    values = {axis: {read(trial) for trial, _ in results} for axis, read in AXIS_TITLES.items()}
    varying = [axis for axis in AXIS_TITLES if len(values[axis]) > 1]
    taken = {name for _, summary in results for name in summary.medians}
    medians = [*sorted(filter(is_rate, taken)), *(name for name in _MEDIANS if name in taken)]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in ("trial", *varying, "runs"):
        table.add_column(heading, overflow="fold")
    for heading in ("median ms", "95% interval", *medians):
        table.add_column(heading.replace("_", " "), justify="right", overflow="fold")
    for trial, summary in results:
        interval = (summary.ci_low_ms, summary.ci_high_ms)
        table.add_row(
            str(trial.number),
            *(AXIS_TITLES[axis](trial) for axis in varying),
            ", ".join(f"{count} {status}" for status, count in summary.statuses.items()) or "none",
            _number(summary.median_ms),
            "" if None in interval else "–".join(map(_number, interval)),
            *(_number(summary.medians.get(name), _MEDIANS.get(name, _FIGURE)) for name in medians),
        )

    console = table_console(to_stderr=to_stderr)
    constant = [f"{axis}: {min(values[axis])}" for axis in AXIS_TITLES if axis not in varying]
    console.print(", ".join(constant))
    console.print(table, soft_wrap=False)
    for trial, summary in results:
        if summary.chosen_plans:
            console.print(
                f"Trial {trial.number}: its plan was {' or '.join(summary.chosen_plans)}."
            )
        for text in (*summary.plan_reasons, *summary.choice_reasons, *summary.errors):
            console.print(f"Trial {trial.number}: {text}")
        if "process" in summary.timings:
            console.print(f"Trial {trial.number}: its time includes the program's start-up.")
        if own_word := [name for name in summary.self_reported if name in ("wall_ms", *medians)]:
            console.print(f"Trial {trial.number}: the program reported {', '.join(own_word)}.")
        if summary.n and not summary.verified:
            console.print(f"Trial {trial.number}: its output was not verified.")
        if summary.warnings:
            count = summary.runs_with_warnings
            console.print(f"Trial {trial.number}, warnings on {count}: {summary.warnings[0]}")


def table_console(*, to_stderr: bool = False) -> Console:
    console = err if to_stderr else out
    if not console.is_terminal:
        console.width = _WIDTH_OF_A_FILE
    return console


def _usd(amount: float | None) -> str:
    if not amount:
        return "nothing"
    return "under $0.01" if amount < 0.01 else f"about ${amount:,.2f}"


def _number(value: float | None, style: str = _FIGURE) -> str:
    return "" if value is None else format(value, style)
