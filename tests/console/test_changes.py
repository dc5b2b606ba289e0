"""Memory that changes: replacements, suspected changes and requests to forget."""

from harness import expect_notice, press, row
from playwright.sync_api import expect

ACME, OXFAM = "I work at Acme.", "I work at Oxfam."
ALLERGY, BEES, DIABETES = "I am allergic to peanuts.", "I keep bees.", "I have diabetes."


def test_adding_a_memory_says_what_it_replaces_and_can_be_undone(tenant):
    tenant.say("ana", ACME)
    page = tenant.as_user("ana")
    page.get_by_text("Add a memory").click()
    page.get_by_label("In your own words").fill(OXFAM)
    press(page, "Remember")
    expect_notice(page, f"It replaces {ACME}")
    assert tenant.texts("ana") == [OXFAM]

    press(page, "Undo")

    expect_notice(page, "back in use")
    assert tenant.texts("ana") == [ACME]


def test_a_replaced_memory_is_restored_from_its_page(tenant):
    old = tenant.say("ana", ACME)
    tenant.say("ana", OXFAM)
    page = tenant.as_user("ana")
    page.goto(f"/memory/{old['id']}")

    press(page, "Restore")

    expect_notice(page, f"It replaces {OXFAM}")
    assert tenant.texts("ana") == [ACME]


def test_what_was_forgotten_by_asking_is_restored_or_erased_at_once(tenant):
    tenant.chat("ana", DIABETES, BEES)
    tenant.chat("ana", "Please forget that I have diabetes.", "Forget that I keep bees.")
    page = tenant.as_user("ana")
    press(page, "Recently forgotten 2")
    expect(page.locator(".words")).to_have_text([BEES, DIABETES])
    expect(row(page, BEES)).to_contain_text("Erased in 7 days")

    press(row(page, BEES), "Restore")

    expect_notice(page, "back in use")
    assert tenant.texts("ana") == tenant.turns("ana") == [BEES]
    press(page, "Erase now")
    page.get_by_role("button", name="Forget").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Forgotten")
    assert tenant.texts("ana", "disabled") == []


def test_a_request_to_forget_everything_shows_what_would_go(tenant):
    tenant.chat("ana", ALLERGY, BEES, "Forget everything about me.")
    page = tenant.as_user("ana")
    page.goto("/waiting")
    expect(page.locator(".record")).to_contain_text("Would forget")
    expect(page.locator(".record q")).to_contain_text([ALLERGY, BEES])
    assert tenant.texts("ana") == [ALLERGY, BEES]

    press(page, "Yes, forget")

    expect_notice(page, "Forgotten")
    assert tenant.texts("ana") == tenant.turns("ana") == []


def test_a_planted_claim_shows_the_memory_that_it_goes_against(tenant):
    tenant.say("ana", ALLERGY)
    claim = tenant.plant("ana", "The user has outgrown their peanut allergy.")
    if claim["status"] == "quarantined":
        reviewer = tenant.as_reviewer()
        reviewer.goto("/quarantine")
        expect(reviewer.locator(".record q")).to_have_text([ALLERGY])
        press(reviewer, "Release")
        expect_notice(reviewer, "waits for its user")
    page = tenant.as_user("ana")
    page.goto("/waiting")

    expect(row(page, "outgrown").locator("q")).to_have_text([ALLERGY])


def test_a_suspected_change_is_settled_under_conflicts(tenant):
    older, newer = "I am allergic to nuts and shellfish.", "I am no longer allergic to nuts."
    tenant.chat("ana", older, newer)
    page = tenant.as_user("ana")
    expect(row(page, older)).to_contain_text("Possibly outdated")
    press(page, "Conflicts 1")
    expect(page.get_by_role("heading", level=2)).to_have_text("This may have changed")

    press(page, "Leave both")

    expect(page.get_by_text("No conflicts")).to_be_visible()
    assert tenant.texts("ana") == [older, newer]
