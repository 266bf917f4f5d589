"""From a spec to its trials, and to the combinations that cannot be."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from pydantic import BaseModel, JsonValue, TypeAdapter

from mpcbed.catalog import Catalog, CatalogProtocol
from mpcbed.contract import Offer
from mpcbed.network import EMULATOR, LinkOverride
from mpcbed.spec.choices import Option, UserFiles, choices, network_choices
from mpcbed.spec.document import walk
from mpcbed.spec.entries import Entry
from mpcbed.spec.errors import SpecError, within
from mpcbed.spec.exclusions import READERS, read_exclusion
from mpcbed.spec.limits import MAX_COMBINATIONS as MAX_COMBINATIONS
from mpcbed.spec.limits import MAX_EXCLUDE_TESTS, MAX_PARAMETER_BYTES, MAX_RUNS
from mpcbed.spec.model import Spec
from mpcbed.spec.placement import placement_obstacle
from mpcbed.trial import Choice, NetworkChoice, Trial

_KEY_DIGITS = 16


class LeftOut(BaseModel):
    combination: str
    reason: str


@dataclass(frozen=True)
class Candidate:
    """A trial without its number, because its engine may still refuse it."""

    trial: Trial
    # For each axis, the entry of the spec that it comes from.
    places: dict[str, str]


@dataclass(frozen=True)
class Expansion:
    spec: Spec
    candidates: list[Candidate]
    left_out: list[LeftOut]
    warnings: list[str]


def expand(spec: Spec, catalog: Catalog, circuits: UserFiles) -> Expansion:
    axes = {
        axis: [
            read(value, catalog, within(f"{axis}s", i))
            for i, value in enumerate(getattr(spec, f"{axis}s"))
        ]
        for axis, read in READERS.items()
    }
    _require_bounded(spec, axes)
    labels = {entry.label for entries in axes.values() for entry in entries if entry.label}
    exclusions = [
        read_exclusion(rule, catalog, circuits, labels, within("exclude", i))
        for i, rule in enumerate(spec.exclude)
    ]

    candidates: dict[tuple[str, tuple[str | None, ...]], Candidate] = {}
    left_out = []
    used_rules: set[str] = set()
    for candidate, obstacle in _combinations(spec, axes, catalog, circuits):
        trial = candidate.trial
        rules = [rule.place for rule in exclusions if rule.covers(trial)]
        used_rules.update(rules)
        excluded = f"left out by {rules[0]}" if rules else None
        chosen = (trial.protocol, trial.workload, trial.transport, trial.network)
        identity = (trial.key, tuple(choice.label for choice in chosen))
        repeat = "the spec already has this combination" if identity in candidates else None
        if reason := excluded or obstacle or repeat:
            left_out.append(LeftOut(combination=trial.title, reason=reason))
        else:
            candidates[identity] = candidate
    if (runs := len(candidates) * spec.repetitions) > MAX_RUNS:
        raise SpecError("repetitions", f"this makes {runs:,} runs; the limit is {MAX_RUNS:,}")
    clean = {f"{axis}s": [entry.written() for entry in entries] for axis, entries in axes.items()}
    idle_rules = [rule.place for rule in exclusions if rule.place not in used_rules]
    warnings = [f"{place} matches no combination." for place in idle_rules]
    return Expansion(spec.model_copy(update=clean), list(candidates.values()), left_out, warnings)


def _require_bounded(spec: Spec, axes: dict[str, list[Entry[Any]]]) -> None:
    count = prod(sum(entry.size for entry in entries) for entries in axes.values())
    count *= len(spec.connections) * len(spec.parties or [None])
    if count > MAX_COMBINATIONS:
        raise SpecError("", f"this makes {count:,} combinations; the limit is {MAX_COMBINATIONS:,}")
    size = sum(
        sum(entry.parameter_bytes for entry in entries) * count // sum(e.size for e in entries)
        for entries in axes.values()
    )
    if size > MAX_PARAMETER_BYTES:
        raise SpecError(
            "",
            f"the parameters of {count:,} combinations come to {size / 2**20:,.1f} MiB; "
            f"the limit is {MAX_PARAMETER_BYTES >> 20} MiB",
        )
    named = sum(not (value and isinstance(value, dict | list)) for _, value in walk(spec.exclude))
    if named > (most := MAX_EXCLUDE_TESTS // count):
        raise SpecError(
            "exclude", f"has {named:,} values; the limit for {count:,} combinations is {most:,}"
        )


def _require_linked_parties(entry: Entry[Offer], parties: int) -> None:
    if entry.offer.name != EMULATOR:
        return
    for links in entry.sweeps.get("links", []):
        for link in TypeAdapter(list[LinkOverride]).validate_python(links):
            if (party := max(link.source, link.target)) >= parties:
                raise SpecError(
                    within(entry.place, "links"),
                    f"no trial has a party {party}; parties count from 0 to {parties - 1}",
                )


def _combinations(
    spec: Spec, axes: dict[str, list[Entry[Any]]], catalog: Catalog, circuits: UserFiles
) -> Iterator[tuple[Candidate, str | None]]:
    def options(axis: str) -> list[Option[Any, Choice]]:
        return [option for entry in axes[axis] for option in choices(entry, circuits)]

    networks = [option for entry in axes["network"] for option in network_choices(entry)]
    most_parties = max(spec.parties or [entry.offer.min_parties for entry in axes["protocol"]])
    for entry in axes["network"]:
        _require_linked_parties(entry, most_parties)
    for network, workload, protocol, transport, connection in product(
        networks, options("workload"), options("protocol"), options("transport"), spec.connections
    ):
        offer: CatalogProtocol = protocol.entry.offer
        chosen = (protocol, workload, transport, network)
        places = {axis: option.entry.place for axis, option in zip(READERS, chosen, strict=True)}
        # An adapter that is not built has no engine.
        engine = None if offer.unavailable else catalog.engine(offer.engine)
        prints = [option.fingerprint for option in chosen]
        for parties in spec.parties or [offer.min_parties]:
            trial = Trial(
                number=0,
                key=_key([offer.engine, *prints, connection, parties, spec.barriers]),
                engine=offer.engine,
                engine_digest=engine.digest if engine else "",
                engine_form=engine.form if engine else "installed",
                protocol=protocol.choice,
                workload=workload.choice,
                transport=transport.choice,
                network=network.choice,
                connection=connection,
                parties=parties,
                security_model=offer.security_model,
                encrypted=None,
            )
            obstacle = offer.unavailable or _obstacle(trial, offer, network, catalog)
            yield Candidate(trial, places), obstacle or _upload_obstacle(trial, transport, catalog)


def _key(fingerprint: list[JsonValue]) -> str:
    canonical = json.dumps(fingerprint, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:_KEY_DIGITS]


def _obstacle(
    trial: Trial, protocol: CatalogProtocol, network: Option[Offer, NetworkChoice], catalog: Catalog
) -> str | None:
    least, most, preset = protocol.min_parties, protocol.max_parties, network.entry.preset
    if trial.workload.name not in protocol.workloads:
        return f"{protocol.name} does not run the workload {trial.workload.name}"
    if not least <= trial.parties <= most:
        allowed = f"exactly {least}" if least == most else f"{least} to {most}"
        return f"{protocol.name} needs {allowed} parties"
    if trial.transport.name not in catalog.engine(trial.engine).transports:
        return f"the engine {trial.engine} has no transport {trial.transport.name}"
    if preset and trial.parties > preset.max_parties:
        return f"the network {preset.name} joins at most {preset.max_parties} parties"
    site = catalog.site(trial.network.site)
    return site.unavailable or placement_obstacle(trial.network, trial.parties, site)


def _upload_obstacle(trial: Trial, transport: Option[Any, Choice], catalog: Catalog) -> str | None:
    if not trial.is_uploaded:
        return None
    if reason := catalog.site(trial.network.site).no_sandbox:
        return f"uploaded programs cannot run on {trial.network.site}. {reason}"
    if trial.connection == "warm" and trial.engine_form != "contract":
        return f"{trial.protocol.name} starts anew for every run, so it cannot be warm"
    has_defaults = transport.fingerprint == [trial.transport.name, {}]
    if not has_defaults and not catalog.engine(trial.engine).takes_transport_parameters:
        return f"{trial.protocol.name} is told only the transport's name, and not its parameters"
    return None
