from playwright.sync_api import expect

from tests.browser import actions as do


def test_a_circuit_is_refused_with_the_cause_and_runs_once_mended(
    form, tmp_path, provoked_statuses
):
    provoked_statuses.add(422)
    do.choose(form, "Workloads", "circuit")
    entry = do.parameters(form, "circuit")
    file = tmp_path / "half adder.txt"
    file.write_text(do.HALF_ADDER.replace("AND", "NAND"))
    do.upload(form, "Upload a circuit", file)
    expect(entry.get_by_role("alert")).to_contain_text("line 6")
    expect(entry.get_by_role("alert")).to_contain_text("NAND")
    expect(do.preview(form).get_by_role("button", name="Run")).to_be_disabled()

    file.write_text(do.HALF_ADDER)
    do.upload(form, "Upload a circuit", file)
    expect(entry).to_contain_text("1 AND, 1 XOR and 0 NOT gates")
    do.field(form, "repetitions").fill("1")
    expect(do.preview(form)).to_contain_text("1 trial, 1 run")
    do.screenshot(form, "circuit-upload")
    do.run(form)
    do.expect_status(form, "done")
    expect(form.get_by_role("definition").filter(has_text=file.name)).to_be_visible()
    assert [row["Ok runs"] for row in do.table(form, "Trials")] == ["1 of 1"]


def test_a_decimal_comma_is_reported_at_its_field(form):
    do.choose(form, "Networks", "lan", "custom")
    entry = do.parameters(form, "custom")
    do.field(entry, "loss_percent").fill("0,05")
    expect(do.preview(form)).to_contain_text("networks[1].loss_percent: “0,05” could be one number")
    expect(entry).to_contain_text("decimal point")
    expect(do.field(entry, "loss_percent")).to_have_attribute("aria-invalid", "true")
    expect(do.preview(form).get_by_role("button", name="Run")).to_be_disabled()
    do.screenshot(form, "bad-parameter")

    do.field(entry, "loss_percent").fill("0.05")
    expect(do.preview(form)).to_contain_text("2 trials, 14 runs")
    expect(entry).not_to_contain_text("decimal point")


def test_a_range_is_expanded_and_a_huge_one_refused(form):
    entry = do.parameters(form, "lan")
    do.field(entry, "rtt_ms").fill("0.5, 1..1000 x10")
    expect(entry).to_contain_text("5 values: 0.5, 1, 10, 100, 1000")
    expect(do.preview(form)).to_contain_text("5 trials, 35 runs")
    do.screenshot(form, "range")

    do.field(entry, "rtt_ms").fill("1..1e9")
    expect(entry).to_contain_text("more than 1,000 values")
    expect(do.preview(form).get_by_role("button", name="Run")).to_be_disabled()


def test_protocols_stand_under_their_security_model(form):
    secure = form.get_by_role("group", name="Semi-honest")
    card = secure.get_by_role("checkbox", name="yao-glnp15")
    expect(card).to_contain_text("pseudorandom function")
    expect(secure.get_by_role("checkbox", name="plain")).to_have_count(0)


def test_sweeps_copies_and_links_reach_the_spec(form, stack):
    do.choose(form, "Workloads", "add", "transfer")
    first = do.parameters(form, "add")
    do.field(first, "bits").fill("8")
    first.get_by_role("button", name="Add again").click()
    second = do.parameters(form, "add", 1)
    do.field(second, "bits").fill("16")
    second.get_by_role("button", name="Sweep bits").click()
    do.field(second, "bits, value 2").fill("24")

    lan = do.parameters(form, "lan")
    lan.get_by_role("button", name="No value for bandwidth_mbit").click()
    do.field(lan, "rtt_ms between parties 0 and 1").fill("2.5")
    do.field(form, "barriers").select_option(label="true")
    do.field(form, "repetitions").fill("1")
    expect(do.preview(form)).to_contain_text("3 trials, 3 runs")
    expect(do.preview(form)).to_contain_text("does not run the workload transfer")
    do.screenshot(form, "sweeps")

    spec = stack.finished(do.run(form))["spec"]
    assert spec["workloads"] == [
        {"name": "add", "bits": 8},
        {"name": "add", "bits": [16, 24]},
        "transfer",
    ]
    assert spec["networks"] == [
        {"name": "lan", "bandwidth_mbit": None, "links": [{"from": 0, "to": 1, "rtt_ms": 2.5}]}
    ]
    assert spec["barriers"] is True
    expect(form.get_by_text("1 combination left out")).to_be_visible()


def test_a_word_can_stand_for_a_number_and_the_choice_of_auto_is_explained(form):
    page = form
    do.choose(page, "Networks", "eu-us")
    do.choose(page, "Transports", "tcp", "auto")
    do.field(do.parameters(page, "tcp"), "initial_window").fill("measured")
    do.field(page, "repetitions").fill("1")
    expect(do.preview(page)).to_contain_text("2 trials, 2 runs")
    do.screenshot(page, "transports-form")
    do.run(page)
    do.expect_status(page, "done")

    windowed, auto = do.table(page, "Trials")
    assert "measured" in windowed["Transport"]
    assert (windowed["Chosen"], auto["Chosen"]) == ("", "paced")
    do.screenshot(page, "transports-results")
    page.get_by_role("cell", name="paced").click()
    expect(page.get_by_role("dialog")).to_contain_text("Slow start would hold TCP back")


def test_a_protocol_that_plans_shows_its_plan_and_its_prediction(form):
    page = form
    do.choose(page, "Protocols", "aby")
    do.choose(page, "Workloads", "biometric")
    do.field(do.parameters(page, "aby"), "plan").select_option(label="auto")
    do.field(do.parameters(page, "biometric"), "n").fill("200")
    do.field(page, "repetitions").fill("1")
    expect(do.preview(page)).to_contain_text("1 trial, 1 run")
    do.screenshot(page, "plan-form")
    do.run(page)
    do.expect_status(page, "done")

    (trial,) = do.table(page, "Trials")
    assert do.figure(trial["Predicted (ms)"]) > 0
    do.screenshot(page, "plan-results")
    page.get_by_role("cell", name=trial["Plan"], exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("Mbit/s of cold tcp.")
    do.screenshot(page, "plan-trial")


def test_a_cheater_is_chosen_in_the_form_and_shown_with_the_check_that_caught_it(form):
    page = form
    expect(page.get_by_role("group", name="Malicious")).to_contain_text("No proof is known")
    do.choose(page, "Protocols", "hke")
    do.choose(page, "Workloads", "add")
    entry = do.parameters(page, "hke")
    do.field(entry, "statistical_security").fill("4")
    do.field(entry, "cheat").select_option(label="all-wrong-circuits")
    do.field(page, "repetitions").fill("1")
    expect(do.preview(page)).to_contain_text("1 trial, 1 run")
    do.screenshot(page, "cheat-form")
    do.run(page)
    do.expect_status(page, "done")

    trials = page.get_by_role("table", name="Trials", exact=True)
    expect(trials).to_contain_text("1 aborted")
    expect(trials).to_contain_text("circuit check: a checked circuit is not what its seed gives")
    do.screenshot(page, "cheat-results")
