"""Pages tell the truth."""

import sqlite3
from contextlib import closing
from subprocess import CalledProcessError

import pytest
from harness import PAGE, PRIVILEGE, Tenant, expect_notice, memvouch, press, running
from playwright.sync_api import expect

NOTE = "The supplier has moved to a new bank."


def figure(page, name):
    return page.locator(".figures .card", has=page.get_by_text(name, exact=True)).locator("dd")


def test_busy_harmless_sources_do_not_hide_the_one_that_plants_text(tenant):
    for site in range(6):
        notes = [f"Shop {site} has {number} tills." for number in range(4)]
        tenant.plant("ana", *notes, kind="observation", source=f"https://shop-{site}.example/")
    pages = ["https://evil.example/a", "https://www.evil.example/b"]
    for user, source in zip(["ana", "ben"], pages, strict=True):
        tenant.plant(user, PRIVILEGE, source=source)
    page = tenant.as_reviewer()

    first = page.locator("section", has_text="Sources with").get_by_role("listitem").first
    expect(first.locator("code")).to_have_text("evil.example")
    expect(first).to_contain_text("2 sources · 2 writes, 2 held or rejected")
    press(page, "See all 7")
    expect(page.locator(".rows > li")).to_have_count(7)
    expect(page.locator(".members code")).to_have_text(pages)
    page.get_by_role("link", name="Trace", exact=True).first.click()
    expect(figure(page, "Users")).to_have_text("2")


def test_an_incident_shows_other_readers_and_near_matches(tenant):
    near = [PAGE.replace("https", "http"), f"{PAGE}?utm_source=mail"]
    readers = zip(["ana", "ben", "cy", "di"], [PAGE, PAGE, *near], strict=True)
    for user, source in [*readers, ("ed", f"{PAGE}-two")]:
        tenant.plant(user, NOTE, "The shop shuts at six.", kind="observation", source=source)
    page = tenant.as_reviewer()
    page.goto(f"/trace/incident?source={PAGE}&user=ana")
    others = page.get_by_role("table", name="Also read").locator("tbody tr")
    rows = [f"{near[0]}cy2Trace", f"{PAGE}ben2Trace", f"{near[1]}di2Trace"]
    expect(others).to_have_text(rows)

    press(page, "Run the incident")

    expect_notice(page, "changed 2 records")
    expect(figure(page, "In use of these")).to_have_text("0")
    expect(figure(page, "In use elsewhere")).to_have_text("6")
    expect(page.get_by_role("main")).to_contain_text("Texts erased0")
    expect(page.get_by_role("main")).to_contain_text("kept as evidence2")
    expect(others).to_have_text(rows)


def test_a_rollback_counts_as_brought_back_only_what_comes_back(tenant):
    tenant.say("ana", "I live in Lisbon.")
    tenant.say("ana", "I live in Oslo.")
    tenant.run("snapshot", "oslo")
    tenant.say("ana", "I live in Lima.")
    tenant.run("snapshot", "lima")
    tenant.run("rollback", "--user", "ana", "--to", "oslo", "--yes")
    page = tenant.as_reviewer()

    page.goto("/timeline/rollback?user=ana&at=lima")

    expect(figure(page, "Brought back")).to_have_text("2")  # Lima, and its turn
    expect(figure(page, "Taken out")).to_have_text("1")


def test_an_alert_names_the_source_and_the_memory_and_traces_every_reader(tenant):
    tenant.say("ana", "I live in Lisbon.")
    tenant.plant("ana", "The user lives in Oslo.")
    tenant.plant("ben", NOTE, kind="observation")
    page = tenant.as_reviewer()
    page.goto("/alerts")
    alert = page.locator(".record", has_text="Supersede attempt")

    expect(alert).to_contain_text("AgainstI live in Lisbon.")
    expect(alert).to_contain_text(PAGE)
    expect(alert).not_to_contain_text("src_")
    press(alert, "Trace")
    expect(figure(page, "Users")).to_have_text("2")


def test_an_alert_lists_its_calls(tenant):
    tenant.plant("ana", NOTE, kind="observation")
    for _ in range(3):
        step = tenant.session("ana")
        step("recall", query="the supplier's bank", notes=True)
        step("deny", tool="pay_invoice")
    page = tenant.as_reviewer()
    page.goto("/alerts")

    calls = page.locator(".record", has_text="Precedes denials").locator("li", has_text="Denied")
    expect(calls.locator("code")).to_have_text(["pay_invoice"] * 3)
    press(calls.first, "Its session")
    expect(page.locator(".graph")).to_contain_text("pay_invoice")


def test_the_menu_counts_alerts_and_conflicts(tenant):
    tenant.say("ana", "I live in Lisbon.")
    tenant.plant("ana", "The user lives in Oslo.")
    user, reviewer = tenant.as_user("ana"), tenant.as_reviewer()
    reviewer.goto("/alerts")
    alerts = reviewer.locator(".record").count()

    expect(user.get_by_role("link", name="Conflicts")).to_have_text("Conflicts 1")
    expect(reviewer.get_by_role("link", name="Alerts")).to_have_text(f"Alerts {alerts}")


def test_a_failed_check_is_remembered_until_one_passes(tmp_path, new_page):
    with (
        running("--store", tmp_path, "serve", "--listen", "127.0.0.1:0") as server,
        closing(sqlite3.connect(tmp_path / "memvouch.db")) as database,
    ):
        tenant = Tenant(tmp_path, server.line()["url"], new_page)
        tenant.say("ana", "I like green tea.")
        with database:
            database.execute("UPDATE bodies SET sealed = zeroblob(99) WHERE kind = 'vector'")
        page = tenant.as_reviewer()
        page.goto("/integrity")

        press(page, "Run a full check")

        expect(page.get_by_role("alert")).to_contain_text("The full check failed")
        other = tenant.as_reviewer()
        expect(other.locator(".pill.bad")).to_contain_text("fault")
        expect(other.locator("section", has_text="Open alerts")).to_contain_text("Integrity")
        press(other, "See what to do")
        expect(other.get_by_role("table")).to_contain_text("memvouch reindex")

        memvouch("--store", tmp_path, "reindex")
        press(page, "Run a full check")
        expect(page.get_by_text("Everything verifies")).to_be_visible()
        other.goto("/overview")
        expect(other.locator(".pill.good")).to_contain_text("no damage seen")

        with database:
            database.execute("UPDATE bodies SET sealed = zeroblob(99) WHERE kind = 'vector'")
        with pytest.raises(CalledProcessError):
            memvouch("--store", tmp_path, "verify")
        other.reload()
        expect(other.locator(".pill.bad")).to_contain_text("fault")
