"""`mpcbed engine check`: an engine's answers, and short real runs of what it offers."""

import asyncio
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pydantic import JsonValue, ValidationError

from mpcbed import binaries
from mpcbed.catalog import Catalog, CatalogProtocol
from mpcbed.contract import CheckReply
from mpcbed.network import EMULATOR
from mpcbed.planning import Plan, plan_experiment
from mpcbed.results import Run
from mpcbed.settings import Settings
from mpcbed.spec.errors import SpecError, quoted
from mpcbed.uploads.definition import Upload
from mpcbed_cli.findings import Finding, print_findings
from mpcbed_cli.local_engines import LocalEngines
from mpcbed_cli.output import CommandError
from mpcbed_cli.spec_file import LocalFiles
from mpcbed_workers.abilities import site_offers
from mpcbed_workers.runner.process import EngineFailedError
from mpcbed_workers.runner.sandbox import Contents, File, Order
from mpcbed_workers.runner.trials import run_trials
from mpcbed_workers.runner.workshop import Workshop
from mpcbed_workers.sites import SITES
from mpcbed_workers.sites.base import SiteError

# Tried first, because they are quick and their outputs depend on every party's input.
_SMALL_WORKLOADS = ("add", "compare", "transfer")
_NETWORK = "lan"
_TIMEOUT_S = 30


def check_engine(settings: Settings, source: Path) -> bool:
    """Says whether nothing is broken."""
    with tempfile.TemporaryDirectory(prefix="mpcbed-") as copies:
        engines = LocalEngines(settings, Path(copies))
        upload = engines.add(source)
        catalog = engines.catalog(site_offers(with_capacity=False))
        emulator = catalog.site(EMULATOR)
        if obstacle := emulator.unavailable or emulator.no_sandbox:
            raise CommandError(f"it cannot be run here. {obstacle}")
        files = LocalFiles(source, Path(copies))

        def findings() -> Iterator[Finding]:
            names = ", ".join(protocol.name for protocol in upload.protocols)
            yield "ok", f"{upload.name} ({upload.form}) offers {names}."
            if upload.form == "contract":
                yield from asyncio.run(_answers(upload, engines.files[upload.digest], settings))
            for protocol in upload.protocols:
                for keys in _cases(upload, protocol):
                    try:
                        plan = _plan(protocol, keys, catalog, files)
                    except SpecError as error:
                        yield "note", f"{protocol.name} was not run: {error}"
                        break
                    yield from _runs(plan, engines, files)

        try:
            return print_findings(findings())
        except SiteError as error:
            raise CommandError(str(error)) from None


async def _answers(upload: Upload, tar: Path, settings: Settings) -> list[Finding]:
    """What no ordinary run would show."""
    unknown = {"name": "no-such-thing", "parameters": {}}
    question = dict.fromkeys(["protocol", "workload", "transport"], unknown)
    line = json.dumps({**question, "parties": 2, "field_of_a_later_version": 1}) + "\n"
    findings: list[Finding] = []
    async with Workshop(settings.sandbox, binaries.ENGINE) as workshop:
        contents = await workshop.prepared(Contents((File(tar, upload.digest),)), upload.prepare)

        async def ask(verb: str, lines: str) -> str:
            order = Order(command=upload.command_for(verb), input=lines)
            return await workshop.ask(verb, contents, order)

        try:
            answer = await ask("check", line * 2)
            if _refusals(answer) == 2:
                findings.append(("ok", "check refuses what it does not know, line by line."))
            else:
                wanted = 'two lines with "ok": false and a reason'
                findings.append(("problem", f"check owed {wanted}, and gave {quoted(answer)}."))
        except EngineFailedError as failure:
            findings.append(("problem", f"Asked about an unknown protocol, {failure}"))
        try:
            await ask("party", "")
            findings.append(("ok", "party exits when its input ends."))
        except EngineFailedError as failure:
            findings.append(("problem", f"When its input ended, {failure}"))
    return findings


def _refusals(answer: str) -> int:
    try:
        replies = map(CheckReply.model_validate_json, answer.splitlines())
        return sum(not reply.ok and bool(reply.reason) for reply in replies)
    except ValidationError:
        return 0


def _cases(upload: Upload, protocol: CatalogProtocol) -> Iterator[dict[str, JsonValue]]:
    # Two scripts cannot say which transports they have.
    transports = ["tcp"] if upload.transports is None else upload.transports
    yield {"transports": [*transports]}
    first: dict[str, JsonValue] = {"transports": [*transports[:1]]}
    if protocol.max_parties > protocol.min_parties:
        yield first | {"parties": [protocol.min_parties + 1]}
    if upload.form == "contract":
        yield first | {"connections": ["warm"], "barriers": True, "repetitions": 2}


def _plan(
    protocol: CatalogProtocol, keys: dict[str, JsonValue], catalog: Catalog, files: LocalFiles
) -> Plan:
    """With the first of its workloads that needs no parameter and takes that many parties."""
    spec: dict[str, JsonValue] = {
        "protocols": [f"{protocol.engine}/{protocol.name}"],
        "networks": [_NETWORK],
        "repetitions": 1,
        "timeout_s": _TIMEOUT_S,
    }
    refusal = SpecError("", "it has no workload")
    for workload in sorted(protocol.workloads, key=lambda name: name not in _SMALL_WORKLOADS):
        try:
            return plan_experiment(spec | keys | {"workloads": [workload]}, catalog, files)
        except SpecError as error:
            refusal = error
    raise refusal


def _runs(plan: Plan, engines: LocalEngines, files: LocalFiles) -> Iterator[Finding]:
    runs: list[Run] = []
    for assignment in engines.assignments(plan, files):
        asyncio.run(run_trials(assignment, SITES[EMULATOR], runs.append))
    for trial in plan.trials:
        own = [run for run in runs if run.trial == trial.number]
        if bad := next((run for run in own if run.status != "ok"), None):
            yield "problem", f"{trial.title}: {bad.status}: {bad.error}"
        elif all(run.verified for run in own):
            yield "ok", f"{trial.title}: verified."
        else:
            yield "note", f"{trial.title}: it ran, but nothing checked its output."
