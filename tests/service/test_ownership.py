"""Every route of the OpenAPI document, tried by those who do not own what it names."""

import re
from datetime import UTC, datetime
from types import SimpleNamespace
from uuid import uuid4

import pytest

from tests.engines.support import manifest, post
from tests.samples import ADDER, ZONE, spec
from tests.stack import PASSWORD, database

# It is in the name of all that the owner has.
MARK = "confidential"
KINDS = ("experiment", "circuit", "engine", "zone")
OPEN = {("GET", "/health")}
# Whoever is signed in may ask these, and is told only of their own.
OWN = {
    *(("GET", path) for path in ("/session", "/account", "/account/tokens", "/catalog")),
    *(("GET", path) for path in ("/experiments", "/circuits", "/engines", "/deployments")),
    ("GET", "/zones"),
    *(("POST", path) for path in ("/session", "/account/tokens")),
    ("DELETE", "/session"),
    ("PUT", "/account/password"),
}
# These are not sent anything of the owner's, because they could not name it.
UPLOADS = {("POST", path) for path in ("/circuits", "/zones", "/engines", "/experiments/import")}


@pytest.fixture(scope="module")
def world(stack):
    owner = stack.member()
    circuit = owner.api.post("/circuits", files={"file": (MARK, ADDER)}).json()
    zone = owner.api.post("/zones", files={"file": (MARK, ZONE)}).json()
    engine = post(owner, manifest(name=MARK, command="true")).json()
    workload = {"name": "circuit", "id": circuit["id"]}
    document = spec(name=MARK, workloads=[workload, {"name": "dnssec-sign", "id": zone["id"]}])
    experiment = owner.finished(owner.submit(document))["id"]
    deployment, now = str(uuid4()), datetime.now(UTC)
    with database(stack) as connection:
        connection.execute(
            """
            insert into deployments (id, experiment_id, experiment_name, fencing_token, worker,
                site, network, vms, regions, status, progress, failed_destroys, created_at,
                expires_at, module, variables, applied, due_at)
            values (%s, %s, %s, 0, 'gone', 'local', 'local', 2, '[]', 'destroying', '', 1, %s, %s,
                'local', '{}', false, now() + interval '1 day')
            """,
            [deployment, experiment, MARK, now, now],
        )
    ids = {
        "experiment_id": experiment,
        "circuit_id": circuit["id"],
        "engine_id": engine["id"],
        "zone_id": zone["id"],
        "deployment_id": deployment,
        "token_id": owner.api.post("/account/tokens", json={"name": MARK}).json()["id"],
        "user_id": owner.id,
        "trial": 2,
        "repetition": 1,
        "name": "signed.zone",
    }
    keys = {k: owner.api.put(f"/{k}s/{ids[f'{k}_id']}/share").json()["key"] for k in KINDS}
    paths = stack.api.get("/openapi.json").json()["paths"]
    routes = [
        (m.upper(), p.removeprefix("/api/v1")) for p, methods in paths.items() for m in methods
    ]
    yield SimpleNamespace(owner=owner, ids=ids, keys=keys, routes=routes, spec=document)
    stack.api.post(f"/deployments/{deployment}/forget").raise_for_status()


def ask(client, world, method, path, **options):
    """With a query and a body that the route would accept, and that name the owner's things."""
    experiment = world.ids["experiment_id"]
    queries = {
        "/comparisons": {"baseline": experiment, "candidate": experiment},
        "/results.csv": {"select": experiment},
        "/results.json": {"select": experiment},
        "/experiments/{experiment_id}/ratios": {"baseline": "1"},
    }
    bodies = {
        ("POST", "/experiments"): world.spec,
        ("POST", "/experiments/preview"): world.spec,
        ("PATCH", "/experiments/{experiment_id}"): {"name": "changed"},
        ("POST", "/experiments/{experiment_id}/winners"): {"groups": [[1, 2]]},
        ("POST", "/users"): {"name": "intruder"},
        ("PATCH", "/users/{user_id}"): {"disabled": True},
        ("POST", "/account/tokens"): {"name": "another"},
        ("POST", "/account/join"): {"password": PASSWORD},
        ("PUT", "/account/password"): {"current": PASSWORD, "password": PASSWORD},
    }
    body, query = bodies.get((method, path)), queries.get(path)
    return client.request(method, path.format(**world.ids), params=query, json=body, **options)


def holdings(world):
    api = world.owner.api
    lists = [*(f"/{kind}s" for kind in KINDS), "/deployments", "/account", "/results.json"]
    tokens = [each["id"] for each in api.get("/account/tokens").json()["items"]]
    return [tokens, *(api.get(path).raise_for_status().json() for path in lists)]


@pytest.fixture(autouse=True)
def _nothing_changes(world):
    before = holdings(world)
    yield
    assert holdings(world) == before


def test_the_owner_can_read_it_all(world):
    """Or a refusal below could be that of a wrong address."""
    for method, path in world.routes:
        if method == "GET" and path != "/users":
            assert ask(world.owner.api, world, method, path).is_success, path


def test_a_stranger_gets_nothing(stack, world):
    with stack.stranger() as stranger:
        for route in [*world.routes, ("GET", "/openapi.json")]:
            for headers in ({}, {"Authorization": "Bearer wrong"}):
                reply = ask(stranger, world, *route, headers=headers)
                assert reply.status_code == (200 if route in OPEN else 401), route


def test_another_user_gets_only_their_own(stack, world):
    other = stack.member()
    for route in world.routes:
        reply = ask(other.api, world, *route)
        assert MARK not in reply.text, route
        if route in OPEN | OWN:
            assert reply.is_success, route
        elif route in UPLOADS or route[1] in ("/experiments", "/experiments/preview"):
            assert reply.status_code == 422, route
        else:
            assert reply.status_code in (401, 403, 404), route
    assert other.api.get("/results.json").json() == []
    assert other.api.get("/deployments?all=true").json()["total"] == 0
    by_name = other.api.post("/experiments", json=spec(protocols=[f"{MARK}/{MARK}"]))
    assert "unknown protocol" in by_name.json()["detail"]
    by_id = other.api.post("/experiments", json=world.spec)
    assert "no uploaded circuit has this id" in by_id.json()["detail"]


def test_the_administrator_sees_users_and_deployments_but_no_results(stack, world):
    for method, path in world.routes:
        if re.search(r"\{(experiment|circuit|engine|zone|token)_id}", path):
            assert ask(stack.api, world, method, path).status_code == 404, path
    assert stack.api.get("/deployments/{deployment_id}".format(**world.ids)).is_success


@pytest.mark.parametrize("kind", KINDS)
def test_a_link_reads_one_thing_and_changes_nothing(stack, world, kind):
    key = {"Authorization": f"Bearer {world.keys[kind]}"}
    with stack.stranger() as script, stack.stranger() as browser:
        opened = browser.post("/session/shared", headers=key).json()
        assert opened == {"kind": kind, "id": world.ids[f"{kind}_id"]}
        # A browser would send it only to that thing's routes.
        cookie = {"Cookie": "; ".join(map("=".join, browser.cookies.items()))}
        for method, path in set(world.routes) - OPEN - {("POST", "/session/shared")}:
            reads = f"{{{kind}_id}}" in path and (method == "GET" or path.endswith("/winners"))
            for headers in (key, cookie):
                reply = ask(script, world, method, path, headers=headers)
                assert reply.status_code == (200 if reads else 401), (method, path)


def test_a_link_opens_no_other_experiment_and_ends_when_it_is_withdrawn(stack, world):
    owner, other = world.owner, stack.member()
    route = f"/experiments/{owner.finished(owner.submit(spec()))['id']}"
    key = owner.api.put(f"{route}/share").json()["key"]
    assert owner.api.put(f"{route}/share").json()["key"] == key
    with stack.stranger() as browser:
        browser.post("/session", headers=other.api.headers)
        browser.post("/session/shared", headers={"Authorization": f"Bearer {key}"})
        assert browser.get(route).json()["read_only"]
        assert browser.delete(route).status_code == 404
        another = "/experiments/{experiment_id}".format(**world.ids)
        assert browser.get(another, headers={"Authorization": f"Bearer {key}"}).status_code == 401
        owner.api.delete(f"{route}/share")
        assert browser.get(route).status_code == 404
    owner.api.delete(route).raise_for_status()


def test_two_users_share_neither_keys_nor_ids_nor_files(stack, world):
    owner, other = world.owner, stack.member()
    bundle = owner.api.get("/experiments/{experiment_id}/bundle.zip".format(**world.ids)).content
    copy = other.api.post("/experiments/import", files={"file": bundle}).json()
    assert copy["id"] != world.ids["experiment_id"]
    assert other.api.post("/experiments/import", files={"file": bundle}).status_code == 409
    [circuit] = other.api.get("/circuits").json()["items"]
    assert other.api.delete(f"/circuits/{circuit['id']}").status_code == 409
    other.api.delete(f"/experiments/{copy['id']}")
    other.api.delete(f"/circuits/{circuit['id']}").raise_for_status()
    assert owner.api.get("/circuits/{circuit_id}/file".format(**world.ids)).text == ADDER

    same = {"json": spec(), "headers": {"Idempotency-Key": "the same"}}
    ids = [each.api.post("/experiments", **same).json()["id"] for each in (other, stack)]
    assert ids[0] != ids[1]
    other.finished(ids[0])
    stack.finished(ids[1])
