"""One entry of an axis, read against what the catalog offers."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from typing import NamedTuple

from pydantic import JsonValue

from mpcbed.catalog import Catalog, CatalogProtocol
from mpcbed.contract import FILE_FORMATS, OWN_ENGINE, FileKind, JsonSchema, Offer
from mpcbed.network import EMULATOR
from mpcbed.presets import Preset
from mpcbed.rental import HOSTS, REGIONS
from mpcbed.spec.errors import SpecError, look_up, quoted, within
from mpcbed.spec.model import MAX_NAME_LENGTH
from mpcbed.spec.values import read_value, require_known_keys, respelt, types_of

_MOST_LINKS_IN_A_TITLE = 2
UPLOAD_KEY = "id"
UNNAMED_EMULATION = "emulated"

_HEX_PARAMETERS = ("inputs", "expected")
_LABEL_SCHEMA = {"type": ["string", "null"], "minLength": 1, "maxLength": MAX_NAME_LENGTH}

Parameters = dict[str, JsonValue]


@dataclass(frozen=True)
class Entry[T: Offer]:
    place: str
    offer: T
    # What says which thing is meant, as it is written back: {"name": …} or {"site": …}.
    identity: Parameters
    label: str | None
    sweeps: dict[str, list[JsonValue]]
    preset: Preset | None = field(default=None)

    @property
    def name(self) -> str:
        if self.preset:
            return self.preset.name
        return UNNAMED_EMULATION if self.offer.name == EMULATOR else self.offer.name

    @property
    def size(self) -> int:
        return prod(len(values) for values in self.sweeps.values())

    @property
    def parameter_bytes(self) -> int:
        """Of all its points together."""
        return sum(
            len(json.dumps(values)) * (self.size // len(values)) for values in self.sweeps.values()
        )

    def points(self) -> Iterator[Parameters]:
        for values in product(*self.sweeps.values()):
            yield dict(zip(self.sweeps, values, strict=True))

    def title(self, point: Parameters) -> str:
        """A label stands for all that is not swept."""
        shown = [
            f"{key}={_in_title(key, value)}"
            for key, value in point.items()
            if not self.label or len(self.sweeps.get(key) or self.sweeps[UPLOAD_KEY]) > 1
        ]
        # Two engines may have a protocol of one name.
        written = str(self.identity.get("name")).removeprefix(f"{OWN_ENGINE}/")
        name = self.label or (written if "/" in written else self.name)
        return f"{name} ({', '.join(shown)})" if shown else name

    def written(self) -> JsonValue:
        """The entry as a clean spec would have it."""
        rest = {key: all_[0] if len(all_) == 1 else all_ for key, all_ in self.sweeps.items()}
        if self.label:
            rest["label"] = self.label
        return (
            self.identity["name"] if not rest and "name" in self.identity else self.identity | rest
        )


def display(value: JsonValue) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _in_title(key: str, value: JsonValue) -> str:
    if key in (HOSTS, REGIONS) and isinstance(value, list):
        return "+".join(map(display, value))
    if key == "links" and isinstance(value, list) and len(value) > _MOST_LINKS_IN_A_TITLE:
        # The hash tells two matrices apart.
        return f"{len(value)} set, {hashlib.sha256(display(value).encode()).hexdigest()[:6]}"
    return display(value)


class FileParameter(NamedTuple):
    name: str
    kind: FileKind
    required: bool


def file_parameter(schema: JsonSchema) -> FileParameter | None:
    for name, own in schema.get("properties", {}).items():
        if kind := FILE_FORMATS.get(own.get("format")):
            return FileParameter(name, kind, name in schema.get("required", []))
    return None


def circuit_parameter(schema: JsonSchema) -> str | None:
    file = file_parameter(schema)
    return file.name if file and file.kind == "circuit" else None


def read_protocol(value: JsonValue, catalog: Catalog, place: str) -> Entry[CatalogProtocol]:
    fields = _fields(value, place)
    if "/" in str(fields.get("name")):
        offers = {f"{protocol.engine}/{protocol.name}": protocol for protocol in catalog.protocols}
    else:
        offers = catalog.protocols_by_shortest_name()
    return _named("protocol", fields, offers, place)


def read_workload(value: JsonValue, catalog: Catalog, place: str) -> Entry[Offer]:
    offers = {offer.name: offer for offer in catalog.workloads}
    entry = _named("workload", _fields(value, place), offers, place)
    # Only a circuit has inputs. What an upload's own workload expects is any text.
    if "inputs" not in entry.offer.parameters.get("properties", {}):
        return entry
    sweeps = {
        key: list(map(_lower_case, values)) if key in _HEX_PARAMETERS else values
        for key, values in entry.sweeps.items()
    }
    return replace(entry, sweeps=sweeps)


def _lower_case(value: JsonValue) -> JsonValue:
    if isinstance(value, list):
        return list(map(_lower_case, value))
    return value.lower() if isinstance(value, str) else value


def read_transport(value: JsonValue, catalog: Catalog, place: str) -> Entry[Offer]:
    offers: dict[str, Offer] = {
        name: offer for offer in catalog.transports for name in [offer.name, *offer.aliases]
    }
    return _named("transport", _fields(value, place), offers, place)


def read_network(value: JsonValue, catalog: Catalog, place: str) -> Entry[Offer]:
    fields = respelt(_fields(value, place), ["name", "site"], place)
    presets = {preset.name: preset for preset in catalog.presets} | {UNNAMED_EMULATION: None}
    try:
        preset = look_up("network", fields.pop("name", UNNAMED_EMULATION), presets, place)
    except SpecError as error:
        hint = " To name a network of your own, use 'label'." if fields else ""
        raise SpecError(place, error.problem.message + hint) from None
    if preset:
        return _entry(catalog.site(preset.site), {"name": preset.name}, fields, place, preset)
    sites = {site.name: site for site in catalog.sites}
    site = look_up("site", fields.pop("site", EMULATOR), sites, within(place, "site"))
    return _entry(site, {} if site.name == EMULATOR else {"site": site.name}, fields, place)


def _fields(value: JsonValue, place: str) -> Parameters:
    if isinstance(value, str):
        return {"name": value}
    if isinstance(value, dict):
        # An upload may have a parameter `Name`.
        return dict(value) if "name" in value else respelt(value, ["name"], place)
    raise SpecError(place, f"expected a name or a mapping, found {quoted(value)}")


def _named[T: Offer](what: str, fields: Parameters, offers: dict[str, T], place: str) -> Entry[T]:
    if "name" not in fields:
        raise SpecError(place, f"needs a name, as in {{name: {next(iter(offers))}, …}}")
    name = look_up(what, fields.pop("name"), {name: name for name in offers}, place)
    return _entry(offers[name], {"name": name}, fields, place)


def _entry[T: Offer](
    offer: T, identity: Parameters, fields: Parameters, place: str, preset: Preset | None = None
) -> Entry[T]:
    schemas: dict[str, JsonSchema] = dict(offer.parameters.get("properties", {}))
    if file := file_parameter(offer.parameters):
        schemas[UPLOAD_KEY] = {"type": "string" if file.required else ["string", "null"]}
    fields = respelt(fields, [*schemas, "label"], place)
    require_known_keys(fields, [*schemas, "label"], place)
    label = read_value(fields.pop("label", None), _LABEL_SCHEMA, within(place, "label"))
    assert isinstance(label, str | None)
    sweeps = {key: _sweep(value, schemas[key], within(place, key)) for key, value in fields.items()}
    return Entry(place, offer, identity, label, sweeps, preset)


def _sweep(value: JsonValue, schema: JsonSchema, place: str) -> list[JsonValue]:
    if not isinstance(value, list):
        return [read_value(value, schema, place)]
    if "array" in types_of(schema) and not (value and all(isinstance(v, list) for v in value)):
        return [read_value(value, schema, place)]
    if not value:
        raise SpecError(place, "an empty list sweeps nothing")
    return [read_value(item, schema, within(place, i)) for i, item in enumerate(value)]
