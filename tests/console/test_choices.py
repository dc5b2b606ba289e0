"""Pausing memory, choosing what is remembered, and who vouches."""

from harness import expect_notice, press, row
from playwright.sync_api import expect

ALLERGY, BEES, CITY = "I am allergic to peanuts.", "I keep bees.", "I live in Lisbon."


def test_a_pause_holds_until_it_is_ended_and_is_shown_meanwhile(tenant):
    tenant.chat("ana", ALLERGY)
    page = tenant.as_user("ana")
    page.goto("/data")

    press(page, "Pause memory")

    expect_notice(page, "paused")
    tenant.chat("ana", BEES)
    assert tenant.session("ana")("context", query="peanuts")["prompt"] == ""
    page.goto("/context?question=peanuts")
    expect(page.get_by_role("main")).not_to_contain_text(ALLERGY)
    page.goto("/memory")
    expect(page.locator(".words")).to_have_text([ALLERGY])
    press(page, "Resume")
    expect_notice(page, "on again")
    tenant.chat("ana", CITY)
    assert tenant.texts("ana") == [ALLERGY, CITY]


def test_only_requests_are_remembered_once_that_is_chosen(tenant):
    page = tenant.as_user("ana")
    page.goto("/data")

    page.get_by_label("Only what I ask").check()
    press(page, "Save")

    expect_notice(page, "Saved")
    expect(page.get_by_label("Only what I ask")).to_be_checked()
    request = f"Remember that {CITY}"
    tenant.chat("ana", BEES, request)
    assert (tenant.texts("ana"), tenant.turns("ana")) == ([request], [])


def test_an_added_memory_reaches_an_agent_with_a_role_of_its_own(tenant):
    page = tenant.as_user("ana")
    page.get_by_text("Add a memory").click()
    page.get_by_label("In your own words").fill(ALLERGY)
    press(page, "Remember")

    expect_notice(page, "Saved")
    assert ALLERGY in tenant.session("ana", role="chef")("context", query="dinner")["prompt"]


def test_the_apps_own_fact_is_not_put_down_to_the_person(tenant):
    tenant.post("/memories", user="ana", text="Plan: Business", key="plan")
    expect(row(tenant.as_user("ana"), "Plan: Business")).to_contain_text("Given by the app")
