"""Getting in and out, and what becomes of typed text meanwhile."""

import http.client
import time
from urllib.parse import urlencode, urlsplit

from harness import expect_notice, press, running, sign_in
from playwright.sync_api import expect

TYPED = "\nI keep bees.\n</textarea> & wasps."


def test_a_pasted_token_signs_in_until_it_is_revoked(tenant, new_page):
    issued = tenant.token("reviewer")
    page = new_page(base_url=tenant.url)
    page.goto("/quarantine")
    for token, problem in [
        ("mvt_wrong", "unknown"),
        (tenant.host, "Only a user's or a reviewer's"),
    ]:
        page.get_by_label("Token").fill(token)
        press(page, "Sign in")
        expect(page.get_by_role("alert")).to_contain_text(problem)
    page.get_by_label("Token").fill(f" {issued['token']} ")
    press(page, "Sign in")
    expect(page.get_by_role("heading", level=1)).to_have_text("Quarantine")
    assert issued["token"] not in page.evaluate("document.cookie") + page.content()

    tenant.run("token", "revoke", issued["id"])
    page.reload()

    expect(page.get_by_role("alert")).to_have_text("Your sign-in has ended.")


def test_signing_in_never_leaves_the_console(tenant, new_page):
    token = tenant.token("reviewer")["token"]
    elsewhere = f"//localhost:{urlsplit(tenant.url).port}/"
    page = sign_in(new_page(), f"{tenant.url}/sign-in?back={elsewhere}#token={token}")
    assert page.url == f"{tenant.url}/overview"


def test_a_link_does_not_quietly_swap_who_is_signed_in(tenant):
    page, link = tenant.as_user("ana"), tenant.user_link("ben")
    page.goto(link)
    expect(page.get_by_role("main")).to_contain_text("signed in as ana. This link is for ben.")
    press(page, "Carry on")
    expect(page.locator(".account")).to_contain_text("ana")

    page.goto(link)
    press(page, "Use the link instead")
    expect(page.locator(".account")).to_contain_text("ben")


def test_an_expired_link_says_to_get_a_new_one(tenant, new_page):
    link, page = tenant.user_link("ana", seconds=1), new_page()
    time.sleep(1.1)
    page.goto(link)

    expect(page.get_by_role("alert")).to_contain_text("has expired")
    expect(page.get_by_role("main")).to_contain_text("Get a new link")
    expect(page.get_by_role("main")).not_to_contain_text("token")


def test_signing_out_works_from_an_older_tab(tenant):
    older = tenant.as_user("ana")
    newer = sign_in(older.context.new_page(), tenant.user_link("ana"))

    press(older, "Sign out")

    expect(older.get_by_role("heading")).to_have_text("Sign in")
    newer.reload()
    expect(newer.get_by_role("heading")).to_have_text("Sign in")


def start_typing(page):
    page.get_by_text("Add a memory").click()
    page.get_by_label("In your own words").fill(TYPED)
    return page


def test_a_newer_link_hands_back_what_was_typed_in_an_older_tab(tenant):
    older = start_typing(tenant.as_user("ana"))
    sign_in(older.context.new_page(), tenant.user_link("ana"))

    press(older, "Remember")

    expect(older.get_by_role("alert")).to_contain_text("now signed in as ana")
    expect(older.get_by_role("textbox")).to_have_value(TYPED)
    assert tenant.texts("ana") == []
    older.get_by_role("textbox").fill("I keep bees.")
    press(older, "Try again")
    expect_notice(older, "Saved")
    assert tenant.texts("ana") == ["I keep bees."]


def test_an_ended_sign_in_hands_back_what_was_typed(tenant):
    page = start_typing(tenant.as_user("ana"))
    other = page.context.new_page()
    other.goto("/memory")
    press(other, "Sign out")
    expect(other.get_by_role("heading")).to_have_text("Sign in")

    press(page, "Remember")

    expect(page.get_by_role("alert")).to_have_text("Your sign-in has ended.")
    expect(page.get_by_role("textbox")).to_have_value(TYPED)
    page.get_by_role("textbox").fill("I keep bees.")
    sign_in(other, tenant.user_link("ana"))
    press(page, "Try again")
    expect(page.get_by_role("alert")).to_contain_text("now signed in as ana")
    press(page, "Try again")
    expect_notice(page, "Saved")
    assert tenant.texts("ana") == ["I keep bees."]


def test_a_correction_of_what_has_changed_since_is_handed_back(tenant):
    page = tenant.as_user("ana")
    page.goto(f"/memory/{tenant.say('ana', 'I live in Lisbon.')['id']}")
    page.get_by_role("textbox").fill("I live in Porto.")
    tenant.say("ana", "I live in Oslo.")

    press(page, "Save")

    expect(page.get_by_role("alert")).to_contain_text("replaced or forgotten meanwhile")
    expect(page.get_by_role("textbox")).to_have_value("I live in Porto.")
    press(page, "Save as a new memory")
    expect_notice(page, "Saved")
    assert tenant.texts("ana") == ["I live in Porto."]


def test_a_sign_in_and_its_forms_work_on_any_server(tenant):
    page = tenant.as_user("ana")
    cookie = next(c for c in page.context.cookies() if "sign-in" in c["name"])
    form = {"csrf": page.locator("[name=csrf]").first.get_attribute("value"), "text": "I like tea."}
    with running("--store", tenant.store, "serve", "--listen", "127.0.0.1:0") as second:
        # As a load balancer would pass it on.
        headers = {"Host": urlsplit(tenant.url).netloc, "Origin": tenant.url}
        headers["Cookie"] = f"{cookie['name']}={cookie['value']}"
        connection = http.client.HTTPConnection(urlsplit(second.line()["url"]).netloc)
        connection.request("POST", "/memory", urlencode(form), headers)
        assert connection.getresponse().headers["Location"] == "/memory"
        connection.close()
    assert tenant.texts("ana") == ["I like tea."]


def test_after_signing_out_the_link_does_not_sign_back_in(tenant, new_page):
    links = [tenant.link(tenant.token("reviewer")["token"]), tenant.user_link("ana")]
    for link in links:
        page = sign_in(new_page(base_url=tenant.url), link)
        press(page, "Sign out")
        expect(page.get_by_role("heading")).to_have_text("Sign in")

        page.goto(link)

        expect(page.get_by_role("alert")).to_contain_text("has been used")
    page.goto("/sign-in")
    page.get_by_label("Token").fill(link.partition("token=")[2])
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_be_visible()
