"""The choices that an entry sweeps, with defaults and the user's files filled in."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from pydantic import JsonValue, ValidationError

from mpcbed.contract import FileKind, Offer
from mpcbed.network import EMULATOR, Emulation
from mpcbed.spec.entries import UPLOAD_KEY, Entry, Parameters, file_parameter
from mpcbed.spec.errors import SpecError, within
from mpcbed.trial import Choice, NetworkChoice, UserFile


class UserFiles(Protocol):
    """Finds the user's circuits and zones. The first two raise ValueError, with the cause."""

    def by_file(self, name: str, kind: FileKind = "circuit") -> UserFile: ...
    def by_upload(self, upload_id: str, kind: FileKind = "circuit") -> UserFile: ...
    def path(self, file: UserFile) -> Path: ...


@dataclass(frozen=True)
class Option[T: Offer, C: Choice | NetworkChoice]:
    """One point of an entry's sweep."""

    entry: Entry[T]
    choice: C
    # Leaves defaults out, so that a parameter added later does not change a trial's key.
    fingerprint: JsonValue


def choices[T: Offer](entry: Entry[T], circuits: UserFiles) -> list[Option[T, Choice]]:
    options = []
    for point in entry.points():
        files = take_file(entry, point, circuits)
        point |= {parameter: file.name for parameter, file in files.items()}
        choice = Choice(
            name=entry.name,
            parameters=_complete(entry, point),
            label=entry.label,
            title=entry.title(point),
            files=files,
        )
        digests: Parameters = {parameter: file.digest for parameter, file in files.items()}
        options.append(Option(entry, choice, _fingerprint(entry, point | digests)))
    return options


def network_choices(entry: Entry[Offer]) -> list[Option[Offer, NetworkChoice]]:
    options, preset = [], entry.preset.parameters if entry.preset else {}
    for point in entry.points():
        if entry.offer.name == EMULATOR:
            # Without the preset's links before them, an error counts the user's own.
            _require_emulation(preset | point, entry.place)
        parameters = _adjusted(preset, point)
        choice = NetworkChoice(
            name=entry.name,
            site=entry.offer.name,
            parameters=_complete(entry, parameters),
            label=entry.label,
            title=entry.title(point),
        )
        options.append(Option(entry, choice, _fingerprint(entry, parameters)))
    return options


def _adjusted(preset: Parameters, point: Parameters) -> Parameters:
    """The user's links come after the preset's, and so win only where they overlap."""
    earlier, later = preset.get("links"), point.get("links")
    if isinstance(earlier, list) and isinstance(later, list):
        return preset | point | {"links": earlier + later}
    return preset | point


def _defaults(offer: Offer) -> Parameters:
    properties = offer.parameters.get("properties", {})
    return {key: schema.get("default") for key, schema in properties.items()}


def _complete[T: Offer](entry: Entry[T], point: Parameters) -> Parameters:
    for key in entry.offer.parameters.get("required", []):
        if key not in point:
            raise SpecError(entry.place, f"{entry.name} needs the parameter '{key}'")
    merged = _defaults(entry.offer) | point
    return {key: value for key, value in merged.items() if value not in (None, [])}


def _fingerprint[T: Offer](entry: Entry[T], point: Parameters) -> JsonValue:
    defaults = _defaults(entry.offer)
    return [entry.name, {key: value for key, value in point.items() if value != defaults[key]}]


def take_file[T: Offer](
    entry: Entry[T], point: Parameters, circuits: UserFiles
) -> dict[str, UserFile]:
    """Moves it out of `point`."""
    parameter = file_parameter(entry.offer.parameters)
    if parameter is None:
        return {}
    keys = (parameter.name, UPLOAD_KEY)
    given = {key: value for key in keys if (value := point.pop(key, None)) is not None}
    if not given and not parameter.required:
        return {}
    if len(given) != 1:
        either = f"either '{parameter.name}' or the '{UPLOAD_KEY}' of an upload"
        raise SpecError(entry.place, f"{entry.name} needs {either}{', not both' if given else ''}")
    [(key, reference)] = given.items()
    find = circuits.by_upload if key == UPLOAD_KEY else circuits.by_file
    try:
        return {parameter.name: find(str(reference), parameter.kind)}
    except ValueError as error:
        raise SpecError(within(entry.place, key), str(error)) from None


def _require_emulation(parameters: Parameters, place: str) -> None:
    """The rules that JSON Schema cannot state."""
    try:
        Emulation.model_validate(parameters)
    except ValidationError as error:
        raise SpecError.of_validation(error, place) from None


# Their released names.
Circuits = UserFiles
take_circuit = take_file
