"""`mpcbed compare`."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from uuid import UUID

from rich import box
from rich.table import Table

from mpcbed.analysis.comparison import Comparison, Sample, Side, compare, sample_of
from mpcbed.analysis.ratio import DEFAULT_THRESHOLD_PERCENT
from mpcbed.bundle import open_bundle
from mpcbed.results import Measurement, Measurements, Run, is_rate
from mpcbed.selection import select_trials
from mpcbed.settings import Settings
from mpcbed.spec.errors import SpecError, look_up
from mpcbed_cli.client import server
from mpcbed_cli.output import CommandError, err
from mpcbed_cli.remote import download
from mpcbed_cli.report import table_console


def compare_command(
    settings: Settings,
    sides: tuple[str, str],
    measurement: str,
    fail_above: float | None,
    *,
    as_json: bool,
) -> bool:
    """Says whether the candidate passes. Raises SpecError if that cannot be told."""
    names = {name: name for name in Measurements.model_fields}
    if is_rate(rate := measurement.strip().lower()):
        names[rate] = rate
    measurement = look_up("measurement", measurement, names, "--measurement")
    threshold = DEFAULT_THRESHOLD_PERCENT if fail_above is None else fail_above
    try:
        comparison = _comparison(settings, *sides, measurement, threshold)
    except (CommandError, OSError) as error:
        # So that an exit status of 1 always means a worse candidate.
        raise SpecError("", str(error)) from None
    if as_json:
        print(comparison.model_dump_json(indent=2))
    else:
        _print(comparison)
    if not comparison.pairs:
        raise SpecError("", "the two have no trial in common; name one of each, as in ID:3")
    return fail_above is None or _passes(comparison)


def _passes(comparison: Comparison) -> bool:
    sides, name = _sides(comparison), comparison.measurement
    worse = "lower" if is_rate(name) else "higher"
    failures = [
        f"{side.title}: {side.other_runs} of its runs were not ok"
        for side in sides
        if side.role == "candidate" and side.other_runs
    ] + [
        f"{pair.candidate.title}: {name} is {abs((pair.ratio or 1) - 1):.1%} {worse}"
        for pair in comparison.pairs
        if pair.verdict == worse
    ]
    for failure in failures:
        err.print(f"Failed: {failure}")
    if not failures and (doubt := next(_doubts(comparison), None)):
        raise SpecError("", f"cannot judge {doubt}")
    return not failures


def _doubts(comparison: Comparison) -> Iterator[str]:
    for side in _sides(comparison):
        if side.role == "candidate" and side.missing_runs:
            yield f"{side.title}: {side.missing_runs} of its runs were never made"
    for side in comparison.unmatched:
        if side.role == "baseline":
            yield f"{side.title}: only the baseline has it"
    for pair in comparison.pairs:
        if pair.verdict in ("too-few-runs", "not-measured"):
            yield f"{pair.candidate.title}: {pair.verdict.replace('-', ' ')}"


def _sides(comparison: Comparison) -> list[Side]:
    paired = [side for pair in comparison.pairs for side in (pair.baseline, pair.candidate)]
    return list({(side.role, side.trial): side for side in paired + comparison.unmatched}.values())


def _comparison(
    settings: Settings, baseline: str, candidate: str, measurement: Measurement, threshold: float
) -> Comparison:
    if _is_id(_split(baseline)[0]) and _is_id(_split(candidate)[0]):
        query = {"baseline": baseline, "candidate": candidate, "measurement": measurement}
        with server(settings) as client:
            answer = client.get("/comparisons", params={**query, "threshold_percent": threshold})
        return Comparison.model_validate_json(answer.content)
    baselines, candidates = (
        _samples(settings, side, measurement) for side in (baseline, candidate)
    )
    alone = _split(baseline)[1] is not None and len(baselines) == 1
    return compare(baselines, candidates, measurement, threshold, one_baseline=alone)


def _split(side: str) -> tuple[str, str | None]:
    source, colon, numbers = side.rpartition(":")
    return (source, numbers) if colon and not Path(side).exists() else (side, None)


def _is_id(source: str) -> bool:
    try:
        return bool(UUID(source)) and not Path(source).exists()
    except ValueError:
        return False


def _samples(settings: Settings, side: str, measurement: Measurement) -> list[Sample]:
    source, numbers = _split(side)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(source)
        if _is_id(source):
            path = Path(scratch) / "bundle.zip"
            download(settings, f"/experiments/{source}/bundle.zip", {}, path)
        elif not path.exists():
            raise SpecError(source, "this is neither an experiment's id nor a bundle")
        runs: defaultdict[int, list[Run]] = defaultdict(list)
        try:
            bundle = open_bundle(path)
            for run in bundle.runs():
                runs[run.trial].append(
                    run.model_copy(update={"timeline": None, "logs": [], "phases": []})
                )
        except SpecError as error:
            raise SpecError(source, str(error)) from None
    trials = select_trials(bundle.manifest.trials, numbers)
    experiment, repetitions = bundle.manifest.id, bundle.manifest.spec.repetitions
    return [sample_of(experiment, t, runs[t.number], measurement, repetitions) for t in trials]


def _print(comparison: Comparison) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("candidate", overflow="fold")
    for heading in (f"baseline {comparison.measurement}", "candidate", "ratio", "95% interval"):
        table.add_column(heading, justify="right", overflow="fold")
    table.add_column("verdict")
    for pair in comparison.pairs:
        table.add_row(
            pair.candidate.title,
            *(
                "" if side.median is None else f"{side.median:,.2f}"
                for side in (pair.baseline, pair.candidate)
            ),
            "" if pair.ratio is None else f"{pair.ratio:.3f}",
            "" if pair.ci_low is None else f"{pair.ci_low:.3f}–{pair.ci_high:.3f}",
            pair.verdict.replace("-", " "),
        )
    if comparison.pairs:
        table_console().print(table)
    for warning in dict.fromkeys(text for pair in comparison.pairs for text in pair.warnings):
        err.print(f"Warning: {warning}")
    for side in comparison.unmatched:
        err.print(f"Only in the {side.role}: {side.title}")
    for side in _sides(comparison):
        counts = {
            "not ok": side.other_runs,
            "never made": side.missing_runs,
            "with a warning": side.runs_with_warnings,
        }
        if told := ", ".join(f"{count} {what}" for what, count in counts.items() if count):
            err.print(f"Runs of the {side.role}'s {side.title}: {told}")
