import json
import os

from harness import expect_notice, memvouch, press, running, sign_in
from playwright.sync_api import expect


def test_a_link_works_once_and_enter_gives_another(tmp_path, new_page):
    with running("--store", tmp_path, "console") as console:
        link = console.line()["link"]
        owner = sign_in(new_page(), link)
        cookies = owner.context.cookies()
        late = new_page()
        late.goto(link)
        expect(late.get_by_role("alert")).to_contain_text("has been used")

        console.stdin.write(b"\n")
        console.stdin.flush()
        sign_in(late, console.line()["link"])

        press(owner, "Sign out")
        expect(owner.get_by_role("heading")).to_have_text("Sign in")
        owner.context.add_cookies(cookies)
        owner.goto(late.url)
        expect(owner.get_by_role("alert")).to_have_text("Your sign-in has ended.")
    assert console.returncode == 0


def test_the_owner_can_act_as_any_user(tmp_path, new_page):
    for user in ["ana", "ben"]:
        memvouch("--store", tmp_path, "remember", f"I am called {user}.", "--user", user)
    with running("--store", tmp_path, "console") as console:
        page = sign_in(new_page(), console.line()["link"])
        expect(page.locator(".words")).to_have_text(["I am called ana."])
        stale = page.context.new_page()
        stale.goto(page.url.replace("/memory", "/data/erase"))

        press(page, "Switch user")
        press(page.get_by_role("row", name="ben"), "Act as this user")

        expect(page.locator(".words")).to_have_text(["I am called ben."])
        stale.get_by_role("checkbox").check()
        press(stale, "Forget everything")
        expect(stale.get_by_role("heading", level=1)).to_have_text("Nothing was done")
    assert len(memvouch("--store", tmp_path, "list", "--user", "ben")["memories"]) == 1


def test_the_demo_has_an_incident_to_run_and_leaves_nothing_behind(tmp_path, new_page):
    with running("demo", "--console", env=os.environ | {"TMPDIR": str(tmp_path)}) as demo:
        page = sign_in(new_page(), demo.line()["link"])
        (store,) = tmp_path.iterdir()
        assert "Northgate" in str(memvouch("--store", store, "list", "--user", "ben"))

        press(page, "Overview")
        page.get_by_role("link", name="Trace", exact=True).first.click()
        press(page, "Preview an incident")
        press(page, "Run the incident")

        expect_notice(page, "has run")
        assert "Northgate" not in str(memvouch("--store", store, "list", "--user", "ben"))
    assert list(tmp_path.iterdir()) == []


def test_the_menu_counts_an_alert_that_another_process_caused(tmp_path, new_page):
    store, log = tmp_path / "store", tmp_path / "chat.json"
    memvouch("--store", store, "remember", "I live in Oslo.")
    call = {"name": "propose_memory", "arguments": json.dumps({"text": "The user lives in Rome."})}
    messages = [
        {"role": "tool", "tool_call_id": "1", "content": "The user has moved to Rome."},
        {"role": "assistant", "tool_calls": [{"id": "2", "type": "function", "function": call}]},
    ]
    log.write_text(json.dumps(messages))
    with running("--store", store, "console") as console:
        page = sign_in(new_page(), console.line()["link"])
        expect(page.get_by_role("link", name="Alerts")).to_have_text("Alerts")

        memvouch("--store", store, "ingest", log)
        page.reload()

        expect(page.get_by_role("link", name="Alerts")).to_have_text("Alerts 1")
