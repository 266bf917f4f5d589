"""More than two parties, in the form and in a run's timeline."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import actions as do
from tests.browser.test_accessibility import AXE, OVERFLOW, SERIOUS_VIOLATIONS

UNITS = {"B": 1, "kB": 1e3, "MB": 1e6}


def rtt(scope, one, other):
    return do.field(scope, f"rtt_ms between parties {one} and {other}")


def narrow_faults(page, within):
    page.set_viewport_size({"width": 390, "height": 900})
    page.wait_for_function(f"() => ({OVERFLOW})() <= 0")
    page.add_script_tag(path=AXE)
    return page.evaluate(SERIOUS_VIOLATIONS.replace("axe.run(", f"axe.run({within!r}, "))


def size(cell):
    return do.figure(cell) * UNITS[cell.split()[1]]


def test_a_matrix_starts_from_a_preset_and_outlasts_fewer_parties_and_a_copy(form, stack):
    page, parties = form, do.field(form, "parties")
    do.choose(page, "Protocols", "gmw")
    do.choose(page, "Workloads", "chain")
    do.field(do.parameters(page, "chain"), "depth").fill("1")
    do.choose(page, "Networks", "continent")
    parties.fill("3, 5..6")
    assert do.table(page, "Parties of each protocol") == [
        {"Protocol": "gmw", "Allows": "2 to 5 parties", "Runs with": "3 and 5 (left out with 6)"}
    ]
    parties.fill("5")
    preset = do.parameters(page, "continent")
    expect(rtt(preset, 2, 0)).to_have_attribute("placeholder", "16.98")
    do.press(preset, "Extend it to 5 parties")

    entry = do.parameters(page, "custom")
    do.field(entry, "rtt_ms").fill("2")
    expect(rtt(entry, 4, 3)).to_have_attribute("placeholder", "2")
    rtt(entry, 0, 2).select_text()
    for key in ("ArrowRight", "ArrowDown", "ArrowDown", "ArrowDown", "4", ",", "5"):
        page.keyboard.press(key)
    expect(rtt(entry, 4, 3)).to_be_focused()
    expect(rtt(entry, 3, 4)).to_have_value("4,5")
    expect(rtt(entry, 4, 3)).to_have_accessible_description(re.compile("3 and 4.*decimal point"))
    expect(entry.locator("[aria-invalid=true]")).to_have_count(2)
    do.screenshot(page, "matrix")
    rtt(entry, 4, 3).fill("4.5")
    entry.get_by_role("tab", name="bandwidth_mbit").click()
    do.field(entry, "bandwidth_mbit from party 4 to 0").fill("10")
    expect(do.field(entry, "bandwidth_mbit from party 0 to 4")).to_have_value("")

    parties.fill("2")
    expect(entry).to_contain_text("4 more links")
    expect(do.preview(page)).to_contain_text("1 trial, 7 runs")
    page.get_by_role("tab", name="YAML").click()
    editor = do.field(page, "Spec as YAML")
    editor.fill(f"repetitions: 1\n{editor.input_value()}")
    page.get_by_role("tab", name="Form").click()
    parties.fill("5")
    expect(do.preview(page)).to_contain_text("1 trial, 1 run")

    experiment = stack.finished(do.run(page))
    assert experiment["run_statuses"] == {"ok": 1}
    assert experiment["spec"]["networks"][0]["links"] == [
        {"from": 0, "to": 1, "rtt_ms": 11.51},
        {"from": 0, "to": 2, "rtt_ms": 16.98},
        {"from": 1, "to": 2, "rtt_ms": 8.2},
        {"from": 3, "to": 4, "rtt_ms": 4.5},
        {"from": 4, "to": 0, "bandwidth_mbit": 10},
    ]
    page.goto(f"{stack.url}/new?from={experiment['id']}")
    expect(rtt(page, 4, 3)).to_have_value("4.5")
    assert not narrow_faults(page, "[aria-label=Parties], [aria-label=custom][role=group]")


def test_a_timeline_of_five_parties_leads_to_each_phase_and_adds_up_the_bytes(signed_in, stack):
    page = signed_in
    network = {"rtt_ms": 1, "links": [{"from": 0, "to": 3, "rtt_ms": 6}]}
    spec = {"protocols": ["gmw"], "workloads": ["add"], "networks": [network]}
    experiment = stack.finished(stack.submit(spec | {"parties": [5], "repetitions": 1}))["id"]
    phases = stack.rows(experiment, "phases")
    page.goto(f"{stack.url}/experiments/{experiment}?trial=1")
    lanes = page.get_by_role("img", name="Timeline:")
    expect(lanes).to_contain_text("gates")
    expect(page.get_by_label("Flights shown")).to_have_value(re.compile(r"To party \d"))
    do.screenshot(page, "five-parties")

    buttons = page.get_by_role("group", name="Zoom to a phase").get_by_role("button")
    names = {text.partition(":")[0] for text in buttons.all_inner_texts()}
    assert names == {row["phase"] for row in phases}
    buttons.filter(has_text="base-ot:").press("Enter")
    in_view = page.get_by_role("group", name="Time in view").inner_text()
    end = max(
        float(row["start_ms"]) + float(row["duration_ms"])
        for row in phases
        if row["phase"] == "base-ot"
    )
    assert end < do.figure(in_view.partition(" to ")[2]) < 1.1 * end

    *senders, received = do.table(page, "Payload per pair")
    assert len(senders) == 5
    for party, row in enumerate(senders):
        own = [each for each in phases if each["party"] == str(party)]
        for cell, key in ((row["Sent"], "sent_bytes"), (received[f"To {party}"], "received_bytes")):
            assert size(cell) == pytest.approx(sum(int(each[key]) for each in own), rel=0.005)
    assert not narrow_faults(page, "[aria-label=Why]")
