"""The spec's `exclude` rules."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from pydantic import JsonValue

from mpcbed.catalog import Catalog
from mpcbed.schema import plain_schema
from mpcbed.spec.choices import UserFiles, take_file
from mpcbed.spec.entries import (
    UPLOAD_KEY,
    Entry,
    file_parameter,
    read_network,
    read_protocol,
    read_transport,
    read_workload,
)
from mpcbed.spec.errors import SpecError, within
from mpcbed.spec.model import Spec
from mpcbed.spec.values import read_value, require_known_keys, respelt
from mpcbed.trial import Choice, NetworkChoice, Trial, UserFile

READERS: dict[str, Callable[[JsonValue, Catalog, str], Entry[Any]]] = {
    "protocol": read_protocol,
    "workload": read_workload,
    "transport": read_transport,
    "network": read_network,
}
_SPEC_FIELDS = plain_schema(Spec)["properties"]
_PLAIN_AXES = {
    "connection": _SPEC_FIELDS["connections"]["items"],
    "parties": _SPEC_FIELDS["parties"]["items"],
}


@dataclass(frozen=True)
class _Label:
    text: str


@dataclass(frozen=True)
class _EntryPattern:
    entry: Entry[Any]
    # Of the files that it names, if any. None stands for having no file.
    digests: set[str | None]


_Pattern = _EntryPattern | _Label | JsonValue


@dataclass(frozen=True)
class Exclusion:
    place: str
    patterns: dict[str, list[_Pattern]]

    def covers(self, trial: Trial) -> bool:
        return all(
            any(_matches(pattern, getattr(trial, axis), trial) for pattern in patterns)
            for axis, patterns in self.patterns.items()
        )


def read_exclusion(
    rule: dict[str, JsonValue], catalog: Catalog, circuits: UserFiles, labels: set[str], place: str
) -> Exclusion:
    rule = respelt(rule, [*READERS, *_PLAIN_AXES], place)
    require_known_keys(rule, [*READERS, *_PLAIN_AXES], place)
    if not rule:
        raise SpecError(place, "an empty rule would exclude everything")

    def pattern(axis: str, value: JsonValue) -> _Pattern:
        if axis in _PLAIN_AXES:
            return read_value(value, _PLAIN_AXES[axis], within(place, axis))
        if isinstance(value, str) and value in labels:
            return _Label(value)
        entry = READERS[axis](value, catalog, within(place, axis))
        file = file_parameter(entry.offer.parameters)
        keys = {UPLOAD_KEY, file.name} if file else set()
        digests = {
            _digest(take_file(entry, {key: reference}, circuits))
            for key in entry.sweeps.keys() & keys
            for reference in entry.sweeps[key]
        }
        others = {key: values for key, values in entry.sweeps.items() if key not in keys}
        return _EntryPattern(replace(entry, sweeps=others), digests)

    return Exclusion(
        place,
        {
            axis: [pattern(axis, item) for item in (value if isinstance(value, list) else [value])]
            for axis, value in rule.items()
        },
    )


def _digest(files: dict[str, UserFile]) -> str | None:
    return next((file.digest for file in files.values()), None)


def _matches(pattern: _Pattern, value: Choice | NetworkChoice | JsonValue, trial: Trial) -> bool:
    if not isinstance(value, Choice | NetworkChoice):
        return pattern == value
    if isinstance(pattern, _Label):
        return pattern.text in (value.label, value.name)
    assert isinstance(pattern, _EntryPattern)
    entry = pattern.entry
    return (
        entry.name == value.name
        and entry.label in (None, value.label)
        and getattr(entry.offer, "engine", trial.engine) == trial.engine
        and all(value.parameters.get(key) in values for key, values in entry.sweeps.items())
        and (not pattern.digests or _digest(getattr(value, "files", {})) in pattern.digests)
    )
