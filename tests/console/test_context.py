"""The profile, search, the context box and past chats."""

from datetime import UTC, datetime, timedelta

from harness import press, row
from playwright.sync_api import expect

ALLERGY, BEES, CITY = "I am allergic to peanuts.", "I keep bees.", "I live in Lisbon."
FERRY = "When does the ferry to Madeira leave?"
TAX = "How do I file my tax return?"
TYRE = "How do I mend a bicycle tyre?"


def under(page, heading):
    return page.locator("section", has=page.get_by_role("heading", name=heading)).locator(".words")


def test_it_opens_on_the_profile_and_then_the_rest(tenant):
    tenant.chat("ana", ALLERGY, BEES)
    page = tenant.as_user("ana")

    expect(page.locator(".words")).to_have_text([ALLERGY, BEES])
    expect(under(page, "Always in mind")).to_have_text([ALLERGY])
    for text in [ALLERGY, BEES]:
        expect(row(page, text).get_by_role("link")).to_have_text(["Details", "Correct", "Forget"])


def test_search_goes_by_meaning_and_by_letters(tenant):
    tenant.chat("ana", ALLERGY, BEES, CITY)
    page = tenant.as_user("ana")
    for sought, found in [("peanut allergy", ALLERGY), ("isbo", CITY), ("my home town", CITY)]:
        page.get_by_role("searchbox").fill(sought)
        with page.expect_navigation():
            press(page, "Search")
        expect(page.locator(".words").first).to_have_text(found)


def test_the_box_shows_the_block_that_a_model_gets(tenant):
    tenant.chat("ana", ALLERGY, CITY, FERRY, TAX)
    question = "Which ferry was I asking about?"
    page = tenant.as_user("ana", timezone_id="UTC")

    page.get_by_label("If you asked").fill(question)
    press(page, "Show what it is told")

    expect(under(page, "Always")).to_contain_text([ALLERGY])
    expect(under(page, "From past chats")).to_have_text([FERRY])
    expect(page.locator("pre")).to_have_text(
        tenant.session("ana")("context", query=question)["prompt"]
    )
    assert question not in tenant.turns("ana")


def test_past_chats_are_searched_and_a_turn_is_erased(tenant):
    tenant.chat("ana", FERRY, TAX)
    tenant.chat("ben", TYRE)
    page = tenant.as_user("ana")
    press(page, "Past chats")
    expect(page.locator(".words")).to_have_text([TAX, FERRY])

    page.get_by_role("searchbox").fill("boat timetable for Madeira")
    press(page, "Search")
    expect(page.locator(".words")).to_have_text([FERRY])
    press(row(page, FERRY), "Forget")
    press(page, "Forget 1 record")

    expect(page.get_by_role("heading", level=1)).to_have_text("Forgotten")
    assert tenant.turns("ana") == [TAX]


def test_a_chat_is_erased_with_what_only_it_said(tenant):
    tenant.chat("ana", TAX)
    tenant.chat("ana", BEES, FERRY)
    page = tenant.as_user("ana")
    page.goto("/chats")

    press(page.locator("section", has_text=FERRY), "Forget this chat")
    expect(page.locator("td.wide", has_text="Past chat")).to_have_count(2)
    press(page, "Forget 3 records")

    expect(page.get_by_role("heading", level=1)).to_have_text("Forgotten")
    assert (tenant.turns("ana"), tenant.texts("ana")) == ([TAX], [])


def test_messages_are_erased_alone_if_their_memories_are_to_stay(tenant):
    tenant.chat("ana", BEES, FERRY)
    page = tenant.as_user("ana")
    page.goto("/chats")

    for button in ["Forget all past chats…", "The messages alone", "Forget 2 records"]:
        press(page, button)

    expect(page.get_by_role("heading", level=1)).to_have_text("Forgotten")
    assert (tenant.turns("ana"), tenant.texts("ana")) == ([], [BEES])


def test_a_period_is_erased_by_the_viewers_own_days(tenant):
    midnight = (datetime.now(UTC) - timedelta(days=9)).replace(hour=15, minute=0)  # in Tokyo
    for text, minutes in [(FERRY, -1), (TAX, 1), (TYRE, 24 * 60 + 1)]:
        tenant.chat("ana", text, said_at=(midnight + timedelta(minutes=minutes)).isoformat())
    page = tenant.as_user("ana", timezone_id="Asia/Tokyo")
    page.goto("/chats")
    for field in ["From", "To"]:
        page.get_by_label(field, exact=True).fill(str(midnight.date() + timedelta(days=1)))
    press(page, "Search")
    expect(page.locator(".words")).to_have_text([TAX])

    press(page, "Forget all of these…")
    press(page, "Forget 1 record")

    expect(page.get_by_role("heading", level=1)).to_have_text("Forgotten")
    assert tenant.turns("ana") == [TYRE, FERRY]
