"""Rewriting how a spec names its circuits and zones: by file, or by upload."""

from collections.abc import Callable, Iterator

from pydantic import JsonValue

from mpcbed.spec.entries import UPLOAD_KEY
from mpcbed.spec.errors import within
from mpcbed.spec.model import Spec
from mpcbed.spec.values import respelt

FILE_KEY = "file"

Rename = Callable[[str, str], tuple[str, str]]


def with_circuits(spec: Spec, rename: Rename) -> Spec:
    """`rename` gets each key and value that name a file, and gives the new ones."""
    rules = [
        rule | {"workload": _renamed(rule["workload"], rename)} if "workload" in rule else rule
        for rule in (respelt(written, ["workload"], "exclude") for written in spec.exclude)
    ]
    workloads = [_renamed(entry, rename) for entry in spec.workloads]
    return spec.model_copy(update={"workloads": workloads, "exclude": rules})


def workload_entries(document: dict[str, JsonValue]) -> Iterator[tuple[dict[str, JsonValue], str]]:
    """Those that could name a file in a spec that is not checked yet, to change in place."""
    found = _mappings(document.get("workloads"), "workloads")
    for rule, place in _mappings(document.get("exclude"), "exclude"):
        workloads = respelt(rule, ["workload"], place).get("workload")
        found += _mappings(workloads, within(place, "workload"))
    for entry, place in found:
        fields = respelt(entry, [FILE_KEY, UPLOAD_KEY], place)
        entry.clear()
        entry.update(fields)
        yield entry, place


def _mappings(value: JsonValue, place: str) -> list[tuple[dict[str, JsonValue], str]]:
    items = enumerate(value if isinstance(value, list) else [value])
    return [(item, within(place, i)) for i, item in items if isinstance(item, dict)]


def _renamed(entry: JsonValue, rename: Rename) -> JsonValue:
    if isinstance(entry, list):
        return [_renamed(each, rename) for each in entry]
    if not isinstance(entry, dict):
        return entry
    fields: dict[str, JsonValue] = {}
    for key, value in respelt(entry, [FILE_KEY, UPLOAD_KEY], "workloads").items():
        # Where a file is optional, a sweep may have `null` for none.
        swept = value if isinstance(value, list) else [value]
        if key in (FILE_KEY, UPLOAD_KEY) and any(swept):
            new = [None if each is None else rename(key, str(each)) for each in swept]
            values: list[JsonValue] = [each[1] if each else None for each in new]
            fields[next(filter(None, new))[0]] = values if isinstance(value, list) else values[0]
        else:
            fields.setdefault(key, value)
    return fields
