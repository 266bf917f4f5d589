from pathlib import Path

import dns.zone
from playwright.sync_api import expect

from tests.browser import actions as do
from tests.samples import BAD_ZONE, ZONE


def test_a_zone_is_refused_with_its_line_and_comes_back_signed_once_mended(
    form, tmp_path, provoked_statuses
):
    provoked_statuses.add(422)
    do.choose(form, "Protocols", "rep3")
    do.choose(form, "Workloads", "dnssec-sign")
    do.field(form, "repetitions").fill("1")
    expect(do.preview(form)).to_contain_text("1 trial, 1 run")
    entry = do.parameters(form, "dnssec-sign")
    file = tmp_path / "my own.zone"
    file.write_text(BAD_ZONE)
    do.upload(form, "Upload a zone", file)
    expect(entry.get_by_role("alert")).to_contain_text("my own.zone: line 6")
    do.screenshot(form, "zone-refused")

    file.write_text(ZONE)
    do.upload(form, "Upload a zone", file)
    expect(entry).to_contain_text("example.org. · 3 names · 4 records")
    do.screenshot(form, "zone-upload")
    entry.get_by_role("button", name="Sweep file").click()
    do.field(entry, "file, value 2").select_option(label="no file")
    expect(do.preview(form)).to_contain_text("2 trials")
    entry.get_by_role("button", name="Remove value 2 of file").click()
    expect(do.preview(form)).to_contain_text("1 trial")
    do.run(form)
    do.expect_status(form, "done")
    [row] = do.table(form, "Trials")
    assert do.figure(row["Signatures per second"]) > 0
    do.screenshot(form, "zone-results")

    do.press(form, "Runs of trial 1")
    with form.expect_download() as download:
        form.get_by_role("link", name="signed.zone").click()
    assert download.value.suggested_filename == "signed.zone"
    details = form.get_by_role("region", name="Run 1")
    expect(details).to_contain_text("signed.zone (")
    expect(details).to_contain_text(f"Signatures per second{row['Signatures per second']}")
    do.screenshot(form, "zone-artifacts", full_page=False)
    zone = dns.zone.from_text(Path(download.value.path()).read_text(), "example.org.")
    assert zone.find_rdataset("www", "A")[0].address == "192.0.2.2"
    assert zone.find_rdataset("www", "RRSIG", "A")

    form.keyboard.press("Escape")
    form.get_by_role("link", name="Uploads").click()
    listed = form.get_by_role("region", name="Zones").get_by_role("article", name=file.name)
    expect(listed).to_contain_text("example.org.")
    do.screenshot(form, "zone-uploads")
