"""What an experiment will do: the spec expanded, screened by the engine, and estimated."""

from pydantic import BaseModel, Field, JsonValue

from mpcbed import own_engine
from mpcbed.analysis.cost import DeploymentEstimate, broken_limit, estimate_deployment
from mpcbed.analysis.forecast import capacity_warnings, trial_seconds
from mpcbed.catalog import Catalog
from mpcbed.contract import OWN_ENGINE, CheckReply, Combination, Estimate, Selection
from mpcbed.spec.choices import UserFiles
from mpcbed.spec.errors import SpecError
from mpcbed.spec.expansion import Candidate, LeftOut, expand
from mpcbed.spec.model import Spec, read_spec
from mpcbed.trial import Trial, by_network
from mpcbed.uploads.definition import OWN_WORKLOAD

_REASONS_QUOTED = 3
# What our engine is asked about in place of what it lacks.
_ANY_WORKLOAD = Selection(name="add")
_ANY_TRANSPORT = Selection(name="tcp")


class Plan(BaseModel):
    spec: Spec = Field(description="The spec as it was understood, with its defaults.")
    trials: list[Trial]
    left_out: list[LeftOut]
    runs: int
    estimated_s: float = Field(description="A rough forecast, not a measurement.")
    estimated_cost_usd: float = Field(default=0, description="For VMs and their traffic.")
    deployments: list[DeploymentEstimate] = Field(default=[], description="What that is made of.")
    warnings: list[str]


def plan_experiment(document: dict[str, JsonValue], catalog: Catalog, circuits: UserFiles) -> Plan:
    """Raises SpecError."""
    expansion = expand(read_spec(document), catalog, circuits)
    spec, left_out = expansion.spec, list(expansion.left_out)
    trials: list[Trial] = []
    estimates: dict[int, Estimate | None] = {}
    for trial, reply in _checked(expansion.candidates, circuits, catalog):
        if not reply.ok:
            reason = reply.reason or "the engine refuses it"
            left_out.append(LeftOut(combination=trial.title, reason=reason))
            continue
        facts = {
            "encrypted": reply.encrypted,
            "needs_probe": reply.needs_probe,
            "gates": reply.gates,
        }
        trials.append(trial.model_copy(update=facts | {"number": len(trials) + 1}))
        estimates[len(trials)] = reply.estimate
    if not trials:
        reasons = list(dict.fromkeys(item.reason for item in left_out))[:_REASONS_QUOTED]
        raise SpecError("", f"no combination can run: {'; '.join(reasons)}")
    seconds, deployments = 0.0, []
    for group in by_network(trials):
        if rental := catalog.site(group[0].network.site).rental:
            deployments.append(estimate_deployment(group, estimates, spec, rental))
            seconds += deployments[-1].hours * 3600
        else:
            seconds += sum(trial_seconds(trial, estimates[trial.number], spec) for trial in group)
    _require_within_limits(deployments, catalog)
    unpriced = dict.fromkeys(each.site for each in deployments if each.vm_usd is None)
    return Plan(
        spec=spec,
        trials=trials,
        left_out=left_out,
        runs=len(trials) * spec.repetitions,
        estimated_s=round(seconds, 1),
        estimated_cost_usd=round(sum(each.usd for each in deployments), 4),
        deployments=deployments,
        warnings=[
            *expansion.warnings,
            *capacity_warnings(trials, catalog),
            *(f"The site {site} has no price table, so its cost is unknown." for site in unpriced),
        ],
    )


def _require_within_limits(deployments: list[DeploymentEstimate], catalog: Catalog) -> None:
    for site in catalog.sites:
        own = [each for each in deployments if each.site == site.name]
        if site.rental and (problem := broken_limit(own, site.rental)):
            raise SpecError("networks", f"{problem}; run less, or have the limit raised")


def _checked(
    candidates: list[Candidate], circuits: UserFiles, catalog: Catalog
) -> list[tuple[Trial, CheckReply]]:
    """An entry whose own values are refused throughout its sweep is a mistake, not a gap."""
    trials = [candidate.trial for candidate in candidates]
    answers = own_engine.check([_question(trial, circuits, catalog) for trial in trials])
    replies = [_applicable(*pair, catalog) for pair in zip(trials, answers, strict=True)]
    replies = [_as_the_user_knows(*pair, circuits) for pair in zip(trials, replies, strict=True)]
    pairs = list(zip(candidates, replies, strict=True))
    usable = {
        place for candidate, reply in pairs if reply.ok for place in candidate.places.values()
    }
    for candidate, reply in pairs:
        if reply.invalid and candidate.places[reply.invalid] not in usable:
            raise SpecError(
                candidate.places[reply.invalid], reply.reason or "the engine refuses it"
            )
    return list(zip(trials, replies, strict=True))


def _as_the_user_knows(trial: Trial, reply: CheckReply, circuits: UserFiles) -> CheckReply:
    """The engine calls a file by the path of our copy."""
    if reply.reason is None:
        return reply
    reason = reply.reason
    for file in trial.files:
        reason = reason.replace(str(circuits.path(file)), file.name)
    return reply.model_copy(update={"reason": reason})


def _question(trial: Trial, circuits: UserFiles, catalog: Catalog) -> Combination:
    """Another engine runs only on a worker, so ours checks the workload and the transport."""
    combination = trial.combination(lambda file: str(circuits.path(file)))
    if trial.engine == OWN_ENGINE:
        return combination
    workload = _ANY_WORKLOAD if trial.workload.name == OWN_WORKLOAD else combination.workload
    ours = (each for each in catalog.protocols if each.engine == OWN_ENGINE)
    any_protocol = next((each.name for each in ours if workload.name in each.workloads), "plain")
    return Combination(
        protocol=Selection(name=any_protocol),
        workload=workload,
        transport=combination.transport if _has_our_transport(trial, catalog) else _ANY_TRANSPORT,
        parties=trial.parties,
    )


def _applicable(trial: Trial, reply: CheckReply, catalog: Catalog) -> CheckReply:
    """The part of our engine's answer that holds for the trial's own."""
    if trial.engine == OWN_ENGINE:
        return reply
    unknown = ["estimate"]
    if trial.workload.name == OWN_WORKLOAD:
        unknown.append("gates")
    if trial.is_uploaded or not _has_our_transport(trial, catalog):
        unknown.append("encrypted")
    return reply.model_copy(update=dict.fromkeys(unknown))


def _has_our_transport(trial: Trial, catalog: Catalog) -> bool:
    return trial.transport.name in catalog.engine(OWN_ENGINE).transports
