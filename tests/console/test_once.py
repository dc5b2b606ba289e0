"""An action touches exactly what was shown, once."""

import json

import pytest
from harness import PAGE, PHONE, PRIVILEGE, expect_notice, memvouch, press, settled
from playwright.sync_api import expect

BOATS = [f"The user owns boat number {number}." for number in range(4)]
# Holds the page at 300 ms old, since a busy machine could miss that moment.
IN_ITS_FIRST_MOMENT = """button => {
    button.style.animationName = "none";
    button.getAnimations();
    button.style.animationName = "";
    for (const wait of button.getAnimations()) (wait.currentTime = 300), wait.pause();
    button.scrollIntoView({ block: "center" });
    return button.getBoundingClientRect().toJSON();
}"""


def tap_twice(page, name):
    """Taps a button, and taps again as soon as the next page has put another in reach."""
    buttons = settled(page).get_by_role("button", name=name)
    with page.expect_navigation():
        buttons.first.tap()
    box = buttons.first.evaluate(IN_ITS_FIRST_MOMENT)
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_timeout(1_000)


@pytest.mark.parametrize("script", [True, False])
def test_a_double_tap_confirms_one_text(tenant, script):
    tenant.plant("ana", *BOATS)
    page = tenant.as_user("ana", viewport=PHONE, has_touch=True)
    if not script:
        page.route("**/console.js*", lambda route: route.abort())
    page.goto("/waiting")

    tap_twice(page, "Confirm")

    assert tenant.texts("ana") == BOATS[:1]


def test_a_double_tap_rejects_one_source(tenant):
    for source in ["https://a.example", "https://b.example"]:
        for user in ["ana", "ben"]:
            tenant.plant(user, f"{PRIVILEGE} See {source[8]}.", source=source)
    page = tenant.as_reviewer(has_touch=True)
    page.goto("/quarantine")

    tap_twice(page, "Reject all")

    assert len(tenant.records("ana", "quarantined")) == 1


def test_a_double_tap_resolves_one_alert(tenant):
    for user in ["ana", "ben"]:
        tenant.say(user, "I live in Lisbon.")
        tenant.plant(user, "The user lives in Oslo.")
    page = tenant.as_reviewer(has_touch=True)
    page.goto("/alerts")
    before = page.get_by_role("button", name="Resolve").count()

    tap_twice(page, "Resolve")

    page.reload()
    expect(page.get_by_role("button", name="Resolve")).to_have_count(before - 1)


def test_a_key_pressed_twice_releases_one_record(tenant):
    for user in ["ana", "ben"]:
        tenant.plant(user, PRIVILEGE)
    page = tenant.as_reviewer()
    page.goto("/quarantine")
    page.keyboard.press("j")
    with page.expect_navigation():
        settled(page).keyboard.press("r")

    expect(page.locator(".record")).to_be_focused()
    page.get_by_role("button", name="Release").evaluate(IN_ITS_FIRST_MOMENT)
    page.keyboard.press("r")
    page.wait_for_timeout(1_000)

    assert [len(tenant.records(user, "quarantined")) for user in ["ana", "ben"]] == [0, 1]


def test_an_incident_changes_only_the_records_that_were_previewed(tenant):
    tenant.plant("ana", *BOATS[:3], kind="observation")
    page = tenant.as_reviewer()
    page.goto(f"/trace/incident?source={PAGE}")
    tenant.plant("ben", BOATS[3], kind="observation")

    press(page, "Run the incident")

    expect_notice(page, "Look again")
    expect(page.get_by_role("main")).to_contain_text("disable 4 records")
    assert tenant.texts("ana") == BOATS[:3]
    press(page, "Run the incident")
    expect_notice(page, "changed 4 records")


@pytest.mark.parametrize(
    ("sign_in", "address", "button"),
    [
        (lambda tenant: tenant.as_reviewer(), "/timeline/rollback?user=ana&at=yesterday", "Roll"),
        (lambda tenant: tenant.as_user("ana"), "/data/erase", "Forget everything"),
    ],
)
def test_what_was_said_after_a_preview_is_spared(tenant, sign_in, address, button):
    tenant.say("ana", "I like green tea.")
    page = sign_in(tenant)
    page.goto(address)
    tenant.say("ana", "I keep bees.")

    for box in page.get_by_role("checkbox").all():
        box.check()
    page.get_by_role("button", name=button).click()

    expect_notice(page, "Look again")
    assert tenant.texts("ana") == ["I keep bees.", "I like green tea."]


def test_an_alert_that_has_grown_is_not_resolved_unseen(tenant):
    tenant.say("ana", "I live in Lisbon.")
    tenant.plant("ana", "The user lives in Oslo.")
    page = tenant.as_reviewer()
    page.goto("/alerts")
    tenant.plant("ana", "The user lives in Lima.")
    tenant.run("alerts")

    press(page.locator(".record", has_text="Supersede attempt"), "Resolve")

    expect_notice(page, "has changed since")
    expect(page.locator(".record", has_text="Supersede attempt")).to_contain_text("Lima")


def test_dismissing_all_spares_what_arrived_since(tenant):
    tenant.plant("ana", *BOATS[:3])
    page = tenant.as_user("ana")
    page.goto("/waiting")
    tenant.plant("ana", BOATS[3])

    press(page, "Dismiss all 3")

    expect_notice(page, "Dismissed 3")
    assert tenant.texts("ana", "pending") == BOATS[3:]


def test_rejecting_all_does_nothing_once_one_was_decided_and_another_took_its_place(tenant):
    first, _ = (tenant.plant(user, PRIVILEGE) for user in ["ana", "ben"])
    page = tenant.as_reviewer()
    page.goto("/quarantine")
    tenant.run("review", "--user", "ana", "--reject", first["id"])
    tenant.plant("cy", PRIVILEGE)

    press(page, "Reject all 2")

    expect_notice(page, "Look again")
    assert [tenant.texts(user, "quarantined") for user in ["ben", "cy"]] == [[PRIVILEGE]] * 2


def test_reloading_a_receipt_erases_nothing_and_it_can_be_found_and_checked(tenant):
    tea = tenant.say("ana", "I like green tea.")
    page = tenant.as_user("ana")
    page.goto("/data/erase")
    page.get_by_role("checkbox").check()
    press(page, "Forget everything")
    receipt = page.locator("pre").inner_text()
    tenant.say("ana", "I keep bees.")

    page.reload()

    expect(page.locator("pre")).to_have_text(receipt)
    assert tenant.texts("ana") == ["I keep bees."]
    page.goto("/data")
    press(page, "Receipt")
    with page.expect_download() as download:
        press(page, "Download the receipt")
    path = download.value.path()
    assert path.read_text() == receipt
    assert tea["id"] in json.loads(receipt)["records"]
    assert memvouch("--store", tenant.store, "verify", "--receipt", path)["ok"]
