"""Schemathesis makes requests from the OpenAPI document. None may fail or hang.

FUZZ_SECONDS=600 asks every operation for that long, with a seed for each round from FUZZ_SEED on.
"""

import io
import json
import os
import time
import zipfile
from collections import Counter, defaultdict
from datetime import UTC, datetime
from itertools import count
from uuid import uuid4

import pytest
import requests
import schemathesis
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.engines.support import manifest, post, zipped
from tests.generated import RICH_SPEC, damaged, mistyped
from tests.samples import ADDER, ZONE, spec
from tests.stack import PASSWORD, database

SECONDS = float(os.environ.get("FUZZ_SECONDS", 0))
HANG_S = 60
SHORT_FORM = (
    "/preview",
    "/experiments",
    "/import",
    "/engines",
    "/circuits",
    "/zones",
    "/winners",
    ".tex",
)
MANIFEST = {
    "name": "mine",
    "command": ["echo {party} {size}"],
    "max_parties": 3,
    "workloads": ["own", "add"],
    "parameters": {"size": {"type": "integer", "minimum": 1, "default": 2}},
    "output": {"pattern": r"(\d+)", "format": "decimal"},
    "measurements": {"wall_ms": {"pattern": r"(\d+)", "scale": 1000}},
}


@st.composite
def _archives(draw, document, pack):
    """With damage to what it holds or, less often, to a byte of the index at its end."""
    if draw(st.sampled_from([True, True, False])):
        return pack(draw(damaged(document)))
    content = bytearray(pack(document))
    content[-draw(st.integers(1, 200))] = draw(st.sampled_from([0, 1, 12, 14, 255]))
    return bytes(content)


class World:
    """Real things for the requests to name. Nothing that they submit can run."""

    def __init__(self, stack):
        self.stack, self.member = stack, stack.member(storage_mib=64, queued_runs=24)
        self.circuit = self.member.api.post("/circuits", files={"file": ADDER}).json()["id"]
        zone = self.new("zone_id")
        workloads = [{"name": "dnssec-sign", "id": zone}, {"name": "circuit", "id": self.circuit}]
        document = spec(workloads=workloads, connections=["cold", "warm"], repetitions=2)
        experiment = self.member.finished(self.member.submit(document))["id"]
        # A submission is now planned and written, and then undone by the quota.
        stack.api.patch(f"/users/{self.member.id}", json={"queued_runs": 0}).raise_for_status()
        packed = self.member.api.get(f"/experiments/{experiment}/bundle.zip").content
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            self.bundle = {name: archive.read(name) for name in archive.namelist()}
        self.record = {
            "experiment": json.loads(self.bundle["experiment.json"]),
            "runs": list(map(json.loads, self.bundle["runs.jsonl"].splitlines())),
        }
        self.ids = {"experiment_id": experiment, "circuit_id": self.circuit, "zone_id": zone}
        self.ids["name"] = "signed.zone"
        self.ids |= {key: self.new(key) for key in ("engine_id", "user_id", "deployment_id")}
        self.experiments = [experiment]

    def new(self, key):
        api, name = self.member.api, f"n{uuid4().hex}"
        match key:
            case "experiment_id":
                made = api.post("/experiments/import", files={"file": self.packed(self.record)})
            case "circuit_id":
                made = api.post("/circuits", files={"file": (name, f"{ADDER}\n")})
            case "zone_id":
                made = api.post("/zones", files={"file": (name, ZONE)})
            case "engine_id":
                made = post(self.member, manifest(name=name, command="true"))
            case "token_id":
                made = api.post("/account/tokens", json={"name": name})
            case "user_id":
                return self.stack.invite()["user"]["id"]
            case "deployment_id":
                return self._ended_deployment()
        return made.json().get("id", str(uuid4()))

    def _ended_deployment(self):
        deployment, now = str(uuid4()), datetime.now(UTC)
        with database(self.stack) as connection:
            connection.execute(
                """
                insert into deployments (id, experiment_id, experiment_name, fencing_token, worker,
                    site, network, vms, regions, status, progress, failed_destroys, created_at,
                    expires_at, module, variables, applied, due_at)
                values (%s, %s, '', 0, 'gone', 'local', 'local', 2, '[]', 'destroyed', '', 0, %s,
                    %s, 'local', '{}', false, now() + interval '1 day')
                """,
                [deployment, self.ids["experiment_id"], now, now],
            )
        return deployment

    def packed(self, record):
        experiment, runs = record.get("experiment"), record.get("runs")
        if isinstance(experiment, dict):
            experiment = experiment | {"id": str(uuid4())}
        lines = "\n".join(map(json.dumps, runs if isinstance(runs, list) else []))
        return zipped(
            self.bundle | {"experiment.json": json.dumps(experiment), "runs.jsonl": lines}
        )

    def token_for(self, case):
        if case.path.startswith("/api/v1/users") or case.path.endswith("/forget"):
            return self.stack.token
        if case.path.endswith("/join"):
            return self.stack.invite()["invitation"]
        if case.path.endswith("/session/shared"):
            return self.member.api.put(f"/circuits/{self.circuit}/share").json()["key"]
        return self.member.token

    def aim(self, case, draw):
        """Puts real things where random ones would be refused at once."""
        # The newest are imports of damaged bundles, which must read as well as any other.
        experiment = self.experiments[-1 - draw(st.integers(0, 9)) % len(self.experiments)]
        for key in case.path_parameters:
            if key in ("trial", "repetition"):
                case.path_parameters[key] = draw(st.sampled_from([1, case.path_parameters[key]]))
            elif case.method == "DELETE" and not case.path.endswith("/share"):
                case.path_parameters[key] = self.new(key)
            else:
                case.path_parameters[key] = experiment if key == "experiment_id" else self.ids[key]
        sides = ["{}", "{}:1", "{}:2-4,1", "{}:"]
        likely = {"trials": ["1", "2-3"], "select": sides, "candidate": sides}
        likely["baseline"] = ["1", "connection:cold", "²"] if case.path_parameters else sides
        for key in sorted(likely.keys() & case.query.keys()):
            if choice := draw(st.sampled_from([*likely[key], None])):
                case.query[key] = choice.format(experiment)

    def request_body(self, case, draw):
        """As arguments for the request, in place of the case's own. None keeps that."""
        match case.method, case.path.removeprefix("/api/v1"):
            case "POST", "/experiments" | "/experiments/preview":
                return {"data": json.dumps(draw(damaged(RICH_SPEC)))}
            case "POST", "/experiments/import":
                return {"files": {"file": draw(_archives(self.record, self.packed))}}
            case "POST", "/circuits":
                return {"files": {"file": (draw(st.text()), draw(mistyped(ADDER)))}}
            case "POST", "/zones":
                return {"files": {"file": (draw(st.text()), draw(mistyped(ZONE)))}}
            case "POST", "/engines":
                archives = _archives(
                    MANIFEST, lambda keys: zipped({"mpcbed.yaml": json.dumps(keys)})
                )
                return {"files": {"file": draw(archives)}}
            case "POST", "/experiments/{experiment_id}/winners":
                return {"json": draw(damaged({"groups": [[1, 2], [3]], "threshold_percent": 1}))}
            case "POST", "/session":
                return {"json": draw(damaged({"name": self.member.name, "password": PASSWORD}))}
            case "POST", "/users":
                new = {"name": uuid4().hex, "storage_mib": 1, "queued_runs": 0}
                return {"json": draw(damaged(new))}
            case "PUT", "/account/password":
                return {"json": draw(damaged({"current": PASSWORD, "password": PASSWORD}))}
            case "PATCH", "/experiments/{experiment_id}":
                return {"json": draw(damaged({"name": "Größe", "note": ""}))}
        return None

    def forget_attempts(self):
        with database(self.stack) as connection:
            connection.execute("delete from sign_in_attempts")


@pytest.fixture
def world(stack):
    sites = stack.api.get("/catalog").json()["sites"]
    usable = {site["name"] for site in sites if not site["unavailable"]}
    assert usable <= {"loopback", "emulator", "local"}, "a request could reach another host"
    made = World(stack)
    yield made
    made.forget_attempts()
    with database(stack) as connection:
        connection.execute("delete from deployments where id = %s", [made.ids["deployment_id"]])
    stack.api.delete(f"/users/{made.member.id}").raise_for_status()


def cases_for(operation):
    """In one round. An upload or a spec has the most ways to be wrong."""
    if not SECONDS:
        return 3
    if operation.body and operation.label.endswith(("/import", "/preview", "/engines")):
        return 100
    return 25 if operation.body or operation.query else 5


def send(world, case, draw):
    if draw(st.sampled_from([True, True, True, False])):
        world.aim(case, draw)
    if case.path.endswith(("/session", "/password")):
        world.forget_attempts()
    request = case.as_transport_kwargs(base_url=world.stack.url)
    headers = dict(request["headers"]) | {"Authorization": f"Bearer {world.token_for(case)}"}
    if draw(st.sampled_from([True, True, False])) and (body := world.request_body(case, draw)):
        headers.pop("Content-Type", None)
        if "json" in body:
            body, headers["Content-Type"] = {"data": json.dumps(body["json"])}, "application/json"
        request |= {"json": None, "data": None, "files": None} | body
    with requests.Session() as session:
        session.trust_env = False
        response = session.request(
            **request | {"headers": headers, "timeout": HANG_S, "allow_redirects": False}
        )
    if case.path.endswith("/import") and response.status_code == 201:
        world.experiments.append(response.json()["id"])
    return response


@pytest.mark.timeout(SECONDS + 600)
def test_no_request_makes_the_api_fail_or_hang(world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    schema = schemathesis.openapi.from_dict(world.stack.api.get("/openapi.json").json())
    operations = [result.ok() for result in schema.get_all_operations()]
    if not SECONDS:
        operations = [each for each in operations if each.label.endswith(SHORT_FORM)]
    statuses, failures = defaultdict(Counter), []

    def ask(operation, data):
        takes_input = operation.body or operation.query
        modes = list(GenerationMode) if takes_input else [GenerationMode.POSITIVE]
        case = data.draw(st.one_of([operation.as_strategy(mode) for mode in modes]))
        try:
            response = send(world, case, data.draw)
        except requests.RequestException as error:
            failures.append(f"{operation.label}: {error!r}")
            return
        statuses[operation.label][response.status_code] += 1
        if response.status_code >= 500:
            failures.append(f"{operation.label}: {response.url} {response.request.body!r:.500}")

    deadline = time.monotonic() + SECONDS
    for number in count(int(os.environ.get("FUZZ_SEED", 0))):
        for operation in operations:
            # The server keeps what a request did, so a case cannot be replayed to shrink it.
            limits = settings(max_examples=cases_for(operation), phases=[Phase.generate])
            seed(number)(limits(given(data=st.data())(ask)))(operation)
            if len(statuses) == len(operations) and time.monotonic() > deadline:
                break
        if time.monotonic() > deadline:
            break

    for label, seen in statuses.items():
        print(label, dict(seen))
    print(sum(seen.total() for seen in statuses.values()), "requests")
    assert not failures, "\n".join(failures)
    assert len(statuses) == len(operations)
    assert not [label for label, seen in statuses.items() if seen.keys() <= {401, 404}]
