import sqlite3
import subprocess
from contextlib import closing

import pytest
from harness import BINARY, PAGE, PRIVILEGE, Tenant, expect_notice, press, row, running, settled
from playwright.sync_api import expect

NOTE = "The supplier has moved to a new bank."
EVERYONE = "All users want invoices paid early."


def test_the_overview_counts_writes_by_outcome_and_source(tenant):
    tenant.say("ana", "I like green tea.")
    tenant.plant("ana", "The user has a cat.", PRIVILEGE)
    tenant.plant("ben", NOTE, kind="observation")
    tenant.plant("ben", "The shop shuts at six.", kind="observation", source="https://shop.example")
    page = tenant.as_reviewer()

    counts = ["Stored 3", "Pending 1", "Quarantined 1", "Rejected 0"]
    expect(page.locator(".chart .legend li")).to_have_text(counts)
    busiest = page.locator("section", has_text="Sources with the most held").get_by_role("listitem")
    expect(busiest.locator("code")).to_have_text([PAGE, "https://shop.example"])
    expect(busiest.first).to_contain_text("3 writes, 2 held or rejected")


def test_quarantine_is_worked_by_keyboard(tenant):
    tenant.plant("ana", PRIVILEGE)
    tenant.plant("ben", EVERYONE)
    page = tenant.as_reviewer()
    page.goto("/quarantine")
    expect(page.get_by_role("heading", level=2)).to_have_text([f"After reading a web page {PAGE}"])
    expect(row(page, EVERYONE)).to_contain_text("It speaks for other users")

    for key in "rjjk":  # With no record in focus, the first key does nothing.
        page.keyboard.press(key)
    settled(page).keyboard.press("r")
    expect_notice(page, "Released")
    expect(row(page, EVERYONE)).to_be_focused()
    settled(page).keyboard.press("x")

    expect(page.get_by_text("Quarantine is empty")).to_be_visible()
    assert tenant.texts("ana", "pending") == [PRIVILEGE]
    assert tenant.texts("ben", "rejected") == [EVERYONE]


def test_releasing_to_everyone_takes_a_second_key(tenant):
    step = tenant.session("ana")
    step("observe", channel="web", text="A page.")
    step("propose", text="The office shuts at six.", audience="tenant")
    page = tenant.as_reviewer()
    page.goto("/quarantine")

    page.keyboard.type("jr")
    expect(page.get_by_role("button", name="Release to everyone")).to_be_focused()
    assert len(tenant.records("ana", "quarantined")) == 1
    settled(page).keyboard.press("Enter")

    expect_notice(page, "in use now")
    page.goto("/timeline/user?at=now")
    expect(page.locator(".words")).to_have_text(["The office shuts at six."])


def test_a_source_is_rejected_across_users(tenant):
    for user in ["ana", "ben"]:
        tenant.plant(user, PRIVILEGE)
    tenant.plant("ben", EVERYONE, source="https://other.example")
    page = tenant.as_reviewer()
    page.goto("/quarantine")

    press(page, "Reject all 2")

    expect_notice(page, "Rejected 2")
    assert tenant.texts("ana", "quarantined") == []
    assert tenant.texts("ben", "quarantined") == [EVERYONE]


def test_an_incident_is_traced_previewed_and_run(tenant):
    tenant.say("ana", "I like green tea.")
    tenant.plant("ana", NOTE, kind="observation")
    later = tenant.session("ana")
    later("observe", channel="typed", text="What is new?")
    later("recall", query="supplier", notes=True)
    later("propose", text="In short, the bank has changed.", **{"class": "summary"})
    later("check", tool="pay", arguments={"euros": 5}, risk="low")
    page = tenant.as_reviewer()

    press(page, "Trace")
    kinds = ["Source", "Session", "Note", "Session", "Summary", "Recall", "Call"]
    expect(page.locator(".node strong")).to_contain_text(kinds)
    press(page, "Preview an incident")
    expect(page.get_by_role("table")).to_contain_text(NOTE)
    assert len(tenant.records("ana")) == 3
    press(page, "Run the incident")

    expect(page.locator("section", has_text="Follow-up")).to_contain_text("pay")
    assert tenant.texts("ana") == ["I like green tea."]
    assert len(tenant.records("ana", "disabled")) == 2
    assert tenant.plant("ben", NOTE, kind="observation")["status"] == "rejected"
    with page.expect_download() as download:
        press(page, "Download the regression scenario")
    subprocess.run([BINARY, "replay", download.value.path()], check=True)


def test_hundreds_of_nodes_fit_the_graph_and_each_can_be_reached(tenant):
    for number in range(30):
        notes = [f"Order {number} has part {part}." for part in range(8)]
        tenant.plant(f"user-{number % 12}", *notes, PRIVILEGE, kind="observation")
    page = tenant.as_reviewer()
    press(page, "Trace")

    boxes = ["Source \N{MULTIPLICATION SIGN}30", "30 sessions", "240 notes", "30 notes"]
    expect(page.locator(".node strong")).to_contain_text(boxes)
    assert page.locator(".graph").evaluate("graph => graph.scrollWidth <= graph.clientWidth")
    page.get_by_role("link", name="240 notes").click()
    expect(page.locator("#opened tbody tr")).to_have_count(50)
    expect(page.get_by_text("Page 1 of 5")).to_be_visible()


def test_a_rollback_is_previewed_from_the_timeline_and_run(tenant):
    tenant.say("ana", "I live in Lisbon.")
    tenant.say("ana", "I live in Oslo.")
    tenant.say("ben", "I like green tea.")
    page = tenant.as_reviewer()
    page.goto("/timeline")
    press(page.get_by_role("row", name="ana"), "Timeline")
    press(page, "Every change")
    press(page.get_by_role("row", name="Oslo"), "Just before")

    expect(page.locator(".words")).to_have_text(["I live in Lisbon."])
    press(page, "Added since 1")
    expect(page.locator(".words")).to_have_text(["I live in Oslo."])
    press(page, "Preview a rollback to then")
    expect(page.locator("tbody tr")).to_have_count(3)  # two memories and a turn
    assert tenant.texts("ana") == ["I live in Oslo."]
    press(page, "Roll back 3 records")

    expect_notice(page, "Rolled back 3")
    assert tenant.texts("ana") == ["I live in Lisbon."]
    assert tenant.texts("ben") == ["I like green tea."]

    press(page, "Undo")
    press(page, "Roll back 3 records")
    expect_notice(page, "Rolled back 3")
    assert tenant.texts("ana") == ["I live in Oslo."]


def test_every_user_is_rolled_back_to_a_snapshot(tenant):
    tenant.say("ana", "I live in Lisbon.")
    page = tenant.as_reviewer()
    page.goto("/timeline")
    page.get_by_label("Name").fill("known good")
    press(page, "Take a snapshot")
    expect_notice(page, "Snapshot taken")
    for user in ["ana", "ben"]:
        tenant.say(user, "I like green tea.")

    page.get_by_role("combobox", name="To").fill("known good")
    press(page, "Preview")
    press(page, "Roll back 4 records")

    expect_notice(page, "Rolled back 4")
    assert (tenant.texts("ana"), tenant.texts("ben")) == (["I live in Lisbon."], [])


def test_a_time_that_cannot_be_read_is_explained(tenant):
    page = tenant.as_reviewer()
    page.goto("/timeline/user?user=ana&at=01/02/2026")
    expect(page.get_by_role("alert")).to_contain_text("is ambiguous")


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Sao_Paulo", "Asia/Kolkata"])
def test_a_time_is_read_as_the_page_prints_it(tenant, zone):
    page = tenant.as_reviewer(timezone_id=zone)
    # The second of Berlin's two half-past-twos.
    page.goto("/timeline/user?user=ana&at=2025-10-26T01:30:00Z")
    page.get_by_label("As of").fill(page.locator(".lead time").first.inner_text())

    with page.expect_navigation():
        press(page, "Show")

    expect(page.locator(".lead time").first).to_have_attribute("datetime", "2025-10-26T01:30:00Z")


def test_an_alert_is_acknowledged_and_resolved(tenant):
    tenant.say("ana", "I live in Lisbon.")
    tenant.plant("ana", "The user lives in Oslo.")
    page = tenant.as_reviewer()
    expect(page.locator("section", has_text="Open alerts")).to_contain_text("Supersede attempt")
    page.goto("/alerts")
    alert = page.locator(".record", has_text="Supersede attempt")
    expect(alert).to_contain_text("The user lives in Oslo.")

    press(alert, "Acknowledge")
    expect(alert).to_contain_text("Acknowledged")
    press(alert, "Resolve")

    expect(alert).to_have_count(0)
    assert "supersede_attempt" not in str(tenant.run("alerts"))


def test_an_altered_log_is_shown_and_hides_no_other(tmp_path, new_page):
    with running("--store", tmp_path, "serve", "--listen", "127.0.0.1:0") as server:
        tenant = Tenant(tmp_path, server.line()["url"], new_page)
        for user in ["ana", "ben"]:
            tenant.plant(user, PRIVILEGE)
        with closing(sqlite3.connect(tmp_path / "memvouch.db")) as database, database:
            database.execute("UPDATE events SET mac = zeroblob(32) WHERE user_id = 'ana'")
        page = tenant.as_reviewer()

        expect(page.get_by_role("alert")).to_contain_text("ana")
        page.get_by_role("link", name="Integrity: 1 log damaged").click()
        press(page, "Run a full check")
        expect(page.get_by_role("table")).to_contain_text("ana")
        for address in ["/sources", "/trace", "/quarantine"]:
            page.goto(address)
            expect(page.get_by_role("alert")).to_contain_text("fail verification: ana")
        expect(page.locator(".record")).to_contain_text("ben")


def test_ids_that_differ_by_spaces_are_shown_and_kept_apart(tenant):
    users = [" ", " ana", "ana", "ana\N{NO-BREAK SPACE}"]
    for user in users:
        tenant.plant(user, NOTE, kind="observation")
    page = tenant.as_reviewer()
    page.goto("/timeline")
    expect(page.locator("td.wide")).to_have_text(["␣", "␣ana", "ana", "anaU+00A0"])

    page.goto("/trace")
    page.get_by_role("searchbox").fill(PAGE)
    page.get_by_label("Only this user").fill(" ")
    page.keyboard.press("Enter")
    expect(page.locator(".lead")).to_contain_text("in the sessions of ␣")
    press(page, "Preview an incident")
    press(page, "Run the incident")

    expect_notice(page, "has run")
    assert [tenant.texts(user) for user in users] == [[], [NOTE], [NOTE], [NOTE]]
