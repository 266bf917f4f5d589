"""Real networks. No experiment is submitted on a cloud or on the SSH site."""

import json
import re

import asyncssh
import pytest
from playwright.sync_api import expect

from tests.browser import actions as do
from tests.stack import Stack

# It makes no hosts, and its apply waits for the file `go`.
STUBBORN_MODULE = """
variable "go" {}

resource "terraform_data" "slow" {
  provisioner "local-exec" {
    command = "until test -e '${var.go}'; do sleep 0.1; done"
  }
}

output "hosts" {
  value = []
}
"""
STUBBORN_SWEEP = "#!/bin/sh\ntest -e mended || { echo '<b>locked</b>' >&2; exit 1; }\n"
STUBBORN_PRICES = {
    "date": "2025-01-31",
    "source": "Made up for this test",
    "default_instance_type": "small",
    "regions": {"n-1": {"title": "North", "egress_usd_per_gb": 0, "usd_per_hour": {"small": 0.25}}},
}


@pytest.fixture(scope="module")
def stubborn(tmp_path_factory):
    """The folder of a module that cannot be destroyed until it has the file `mended`."""
    folder = tmp_path_factory.mktemp("stubborn")
    (folder / "main.tf").write_text(STUBBORN_MODULE)
    (folder / "prices.yaml").write_text(json.dumps(STUBBORN_PRICES))
    (folder / "sweep").write_text(STUBBORN_SWEEP)
    (folder / "sweep").chmod(0o755)
    return folder


@pytest.fixture(scope="module")
def stack(tmp_path_factory, stubborn):
    data = tmp_path_factory.mktemp("sites")
    key = asyncssh.generate_private_key("ssh-ed25519").export_public_key().decode()
    sites = {
        "lab": {"hosts": {name: {"address": "127.0.0.1", "host_key": key} for name in "ab"}},
        "stubborn": {
            "module": str(stubborn),
            # Without it, the worker would ask the internet for its own address.
            "ssh_from": ["127.0.0.1/32"],
            "variables": {"go": str(stubborn / "go")},
        },
    }
    (data / "sites.yaml").write_text(json.dumps({"sites": sites}))
    with Stack(
        data,
        AWS_ACCESS_KEY_ID="testing",
        AWS_SECRET_ACCESS_KEY="testing",
        AWS_ENDPOINT_URL="http://127.0.0.1:9",
        ARM_SUBSCRIPTION_ID="",
    ) as running:
        yield running


def open_sites(page):
    page.get_by_role("navigation").get_by_role("link", name="Sites").click()


def deployments(page, section):
    return page.get_by_role("region", name=section).get_by_role("article")


def confirm_destroy(page):
    deployments(page, "Alive").get_by_role("button", name="Destroy").click()
    page.get_by_role("dialog").get_by_role("button", name="Destroy").click()


def narrow_screenshot(page, name):
    wide = page.viewport_size
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")
    do.screenshot(page, f"{name}-390")
    page.set_viewport_size(wide)


def previewed(page, networks):
    """Waits for the form to ask for a preview of these networks."""
    return page.expect_response(
        lambda reply: (
            reply.url.endswith("/preview") and reply.request.post_data_json["networks"] == networks
        )
    )


def test_an_experiment_on_local_goes_from_the_form_to_its_results(form):
    page = form
    do.choose(page, "Networks", "local")
    do.choose(page, "Transports", "tcp", "paced")
    do.field(page, "repetitions").fill("2")
    expect(do.preview(page)).to_contain_text("2 trials, 4 runs")
    expect(do.preview(page)).not_to_contain_text(re.compile(r"\$|cost"))
    do.run(page)
    do.expect_status(page, "done")

    rows = do.table(page, "Trials")
    assert [(row["Ok runs"], row["Verified"]) for row in rows] == [("2 of 2", "yes")] * 2
    assert all(do.figure(row["RTT (ms)"]) > 0 and "Ideal (ms)" not in row for row in rows)
    expect(do.chart(page)).to_contain_text("paced")
    expect(page.get_by_role("status", name="Deployments")).to_be_hidden()
    do.screenshot(page, "local-results")

    page.get_by_role("button", name="Runs of trial 1", exact=True).click()
    first, second = do.table(page, "Hosts")
    assert (first["Host"], second["Host"]) == ("local 0", "local 1")
    assert first["Address"] != second["Address"]
    assert re.fullmatch(r"± [\d.]+ [nµm]s", second["Clock uncertainty"])


def test_destroying_from_the_sites_page_cancels_a_running_trial(signed_in, stack):
    page = signed_in
    name = "<i>Slow</i> trial"
    spec = {"name": name, "protocols": ["yao-half-gates"], "workloads": ["sha256"]}
    experiment = stack.submit(spec | {"networks": [{"site": "local"}], "repetitions": 1000})
    page.goto(f"{stack.url}/experiments/{experiment}")
    expect(do.chart(page)).to_be_visible()
    expect(page.get_by_role("status", name="Deployments")).to_contain_text("2 VMs for localready")

    open_sites(page)
    alive = deployments(page, "Alive")
    expect(alive.get_by_role("link")).to_have_text(name)
    expect(alive).not_to_contain_text(re.compile(r"\$|cost"))
    alive.get_by_role("button", name="Destroy").click()
    expect(page.get_by_role("dialog")).to_contain_text("running or waiting on local are cancelled")
    do.screenshot(page, "destroy-confirmation")
    page.get_by_role("button", name="Keep").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert not stack.experiment(experiment)["cancel_requested"]

    confirm_destroy(page)
    expect(page.get_by_text("No deployment is alive.")).to_be_visible()
    deployments(page, "Recently destroyed").get_by_role("link", name=name).click()
    do.expect_status(page, "cancelled")
    ended = stack.experiment(experiment)
    assert ended["deployments"] == []
    assert 0 < ended["run_statuses"]["ok"] < 1000


def test_hosts_that_outlive_their_experiment_are_shown_until_they_are_gone(
    signed_in, stack, stubborn
):
    page = signed_in
    network = {"site": "stubborn", "regions": ["n-1"]}
    experiment = stack.submit({"protocols": ["plain"], "workloads": ["add"], "networks": [network]})
    page.goto(f"{stack.url}/experiments/{experiment}")
    step = page.get_by_role("status", name="Deployments")
    expect(step).to_contain_text(re.compile("creating.*terraform_data.slow"))
    do.screenshot(page, "creating-hosts")

    (stubborn / "go").touch()
    do.expect_status(page, "failed")
    warning = page.get_by_role("alert", name="its hosts still exist")
    expect(warning).to_contain_text("may still cost money")
    do.screenshot(page, "hosts-left-behind")
    warning.get_by_role("link", name="Sites page").click()
    alive = deployments(page, "Alive")
    failure = alive.get_by_role("alert", name=re.compile(r"failed (once|\d+ times)"))
    expect(failure).to_contain_text("<b>locked</b>")
    for text in ("North (n-1), North (n-1)", "2 × small", "at $0.50 an hour", "Expires"):
        expect(alive).to_contain_text(text)
    do.screenshot(page, "sites")
    narrow_screenshot(page, "sites")

    page.go_back()
    expect(warning).to_be_visible()
    (stubborn / "mended").touch()
    expect(warning).to_be_hidden()

    # The site has prices, so running again asks first.
    before = stack.api.get("/experiments").json()["total"]
    page.get_by_role("button", name="Run again").click()
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"Estimated cost: .*\$"))
    do.screenshot(page, "run-again-cost")
    page.get_by_role("button", name="Not now").click()
    assert stack.api.get("/experiments").json()["total"] == before


def test_an_unavailable_cloud_says_what_to_set(form):
    card = form.get_by_role("checkbox", name="azure", exact=True)
    expect(card).to_be_disabled()
    expect(card).to_contain_text("Set ARM_SUBSCRIPTION_ID")

    open_sites(form)
    azure, aws, lab = (form.get_by_role("article", name=name) for name in ("azure", "aws", "lab"))
    expect(azure.get_by_text("unavailable", exact=True)).to_be_visible()
    expect(azure).to_contain_text("Set ARM_SUBSCRIPTION_ID")
    expect(aws.get_by_text("available", exact=True)).to_be_visible()
    expect(aws).to_contain_text(re.compile(r"\$20\.00Prices of \d{4}-\d\d-\d\dAWS list prices"))
    expect(lab.get_by_text("a, b")).to_be_visible()


def test_the_preview_gives_the_cost_on_aws_and_refuses_too_much(form):
    page, preview = form, do.preview(form)
    do.choose(page, "Networks", "aws")
    entry = do.parameters(page, "aws")
    expect(preview).to_contain_text("aws needs the parameter 'regions'")
    with previewed(page, [{"site": "aws", "regions": ["eu-central-1", "ap-southeast-2"]}]) as reply:
        do.field(entry, "regions, party 0").select_option(label="Frankfurt (eu-central-1)")
        do.field(entry, "regions, party 1").select_option(label="Sydney (ap-southeast-2)")
    plan = reply.value.json()
    [estimate] = plan["deployments"]
    expect(preview).to_contain_text(f"Estimated cost: ${plan['estimated_cost_usd']:.2f}")
    expect(preview).to_contain_text(re.compile(rf"2 VMs for [^$]+\${estimate['vm_usd']:.2f}"))
    expect(preview).to_contain_text("of trafficunder $0.01")
    expect(preview).to_contain_text(
        f"stop after 4 h at the latest, and would have cost ${estimate['lifetime_usd']:.2f} "
        f"by then. Prices of {estimate['prices_date']}."
    )
    expect(preview.get_by_role("button", name="Run")).to_be_enabled()
    do.screenshot(page, "cost-preview")
    narrow_screenshot(page, "cost-preview")

    do.choose(page, "Workloads", "sha256")
    do.field(do.parameters(page, "sha256"), "batch").fill("1000")
    do.field(page, "repetitions").fill("1000")
    expect(preview).to_contain_text("whose max_cost_usd is 20")
    expect(preview.get_by_role("button", name="Run")).to_be_disabled()

    do.field(page, "repetitions").fill("1")
    do.field(entry, "regions, party 1").select_option(index=0)
    expect(do.field(entry, "regions, party 1").locator(":checked")).to_have_text("as party 0")
    expect(preview).to_contain_text("Traffic between regionsnone")


def test_hosts_are_picked_in_party_order_and_may_repeat(form):
    do.choose(form, "Protocols", "gmw")
    do.choose(form, "Networks", "lab")
    entry = do.parameters(form, "lab")
    with previewed(form, [{"site": "lab", "hosts": ["b", "b", "a"]}]) as reply:
        do.field(entry, "hosts, party 0").select_option(label="b")
        do.field(form, "parties").fill("3")
        expect(entry).to_contain_text("Choose one for party 2.")
        do.field(entry, "hosts, party 2").select_option(label="a")
    assert reply.value.ok
    expect(do.preview(form)).not_to_contain_text(re.compile(r"\$|cost"))

    with previewed(form, [{"site": "lab", "hosts": ["b", "b"]}]):
        do.field(form, "parties").fill("2")
    expect(entry.get_by_role("combobox")).to_have_count(2)
    do.field(form, "parties").fill("2, 3")
    expect(do.field(entry, "hosts, party 2").locator(":checked")).to_have_text("a")
