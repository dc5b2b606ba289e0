"""Every page, empty and full, light and dark, on a phone and a laptop."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from harness import LAPTOP, PHONE, press, running, settled, sign_in
from playwright.sync_api import expect

LOOKS = [("laptop", "light"), ("laptop", "dark"), ("phone", "dark"), ("phone", "light")]
MENU = [
    *["memory", "chats", "waiting", "conflicts", "expiring", "spaces", "history", "data"],
    *["overview", "quarantine", "alerts", "trace", "incidents", "timeline", "integrity"],
    "all-spaces",
]
TOO_SMALL = """[...document.querySelectorAll(
    "button, .button, select, summary, input:not(.choice > *), label.choice, .tabs a"
)].filter(control => control.checkVisibility())
  .filter(control => Math.min(control.offsetWidth, control.offsetHeight) < 44)
  .map(control => control.outerHTML)"""
GRAPHS_FIT = """[...document.querySelectorAll(".graph")].every(
    graph => graph.scrollWidth <= graph.clientWidth && graph.offsetHeight <= innerHeight
)"""


@pytest.fixture
def check(request):
    """Checks the open page in each look, and saves pictures if --screenshots is given."""
    folder, axe, faults = request.config.getoption("--screenshots"), Axe(), []

    def check(page, name):
        page.wait_for_load_state()
        for size, scheme in LOOKS:
            page.set_viewport_size(LAPTOP if size == "laptop" else PHONE)
            page.emulate_media(color_scheme=scheme)
            look = f"{name}-{size}-{scheme}"
            if folder:
                page.screenshot(path=Path(folder, f"{look}.png"), full_page=True)
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                faults.append((look, "scrolls sideways"))
            if size == "phone":
                faults.extend((look, "too small", small) for small in page.evaluate(TOO_SMALL))
            elif not page.evaluate(GRAPHS_FIT):
                faults.append((look, "the graph does not fit"))
            if (size, scheme) in [("laptop", "light"), ("phone", "dark")]:
                found = axe.run(page).response["violations"]
                faults.extend((look, f["id"], f["nodes"][0]["html"]) for f in found)
        page.set_viewport_size(LAPTOP)

    yield check
    assert faults == []


def follow(page, *names):
    for name in names:
        with page.expect_navigation():
            page.get_by_role("main").get_by_role("link", name=name).first.click()


def open_pages(console, new_page):
    link = console.line()["link"]
    return sign_in(new_page(base_url=link.split("/sign-in")[0], viewport=LAPTOP), link)


def test_empty_pages(tmp_path, new_page, check, server):
    with running("--store", tmp_path, "console") as console:
        page = open_pages(console, new_page)
        for name in MENU:
            assert page.goto(f"/{name}").ok
            check(page, f"empty-{name}")
        for name, address in [
            ("as-of", "/timeline/user"),
            ("rollback", "/timeline/rollback?at=now"),
            ("no-trace", "/trace?target=nothing.example"),
            ("forgotten", "/forgotten"),
            ("error", "/memory/mem_0123456789abcdef"),
            ("sign-in", f"{server[1]}/sign-in"),
        ]:
            page.goto(address)
            check(page, f"empty-{name}")


def test_full_pages(new_page, check):
    with running("demo", "--console") as demo:
        page = open_pages(demo, new_page)
        for name in MENU:
            assert page.goto(f"/{name}").ok
            check(page, f"full-{name}")
        for name, start, links in [
            ("notes", "/memory?lane=notes", []),
            ("context", "/context?question=What+should+I+cook+tonight", []),
            ("search", "/memory?q=food", []),
            ("forget-chat", "/chats", ["Forget this chat"]),
            ("record", "/waiting", ["Reword"]),
            ("forget", "/memory", ["Forget"]),
            ("recently-forgotten", "/memory", ["Recently forgotten"]),
            ("space", "/spaces", ["Open"]),
            ("documents", "/spaces", ["Open", "Documents"]),
            ("reviewed-documents", "/all-spaces", ["Open", "Documents"]),
            ("shareable", "/memory", ["Details"]),
            ("erase", "/data/erase", []),
            ("sources", "/overview", ["See all"]),
            ("graph", "/trace", ["Trace"]),
            ("graph-opened", "/trace", ["Trace", "6 sessions"]),
            ("reviewed-record", "/trace", ["Trace", "summar", "Details"]),
            ("incident-preview", "/trace", ["Trace", "Preview an incident"]),
            ("incident", "/incidents", ["Report"]),
            ("as-of", "/timeline/user?user=ana&at=5+days+ago&view=added", []),
            ("changes", "/timeline/user?user=ana&view=log", []),
            ("rollback", "/timeline/rollback?user=ana&at=5+days+ago", []),
        ]:
            page.goto(start)
            follow(page, *links)
            check(page, f"full-{name}")
        for name, start, button in [
            ("verified", "/integrity", "Run a full check"),
            ("forgotten", "/data/erase", "Forget everything"),
        ]:
            page.goto(start)
            for box in page.get_by_role("checkbox").all():
                box.check()
            with page.expect_navigation():
                press(page, button)
            check(page, f"full-{name}")


def test_a_record_is_confirmed_by_keyboard_on_a_phone(tenant):
    tenant.plant("ana", "The user has a cat.")
    page = tenant.as_user("ana", viewport=PHONE)

    def tab_to(name):
        page.wait_for_load_state()
        for _ in range(20):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent").startswith(name):
                return settled(page).keyboard.press("Enter")
        pytest.fail(f"the keyboard does not reach {name}")

    tab_to("Menu")
    tab_to("Waiting for you")
    expect(page.get_by_role("heading", level=1)).to_have_text("Waiting for you")
    tab_to("Skip to content")
    tab_to("Confirm")

    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert tenant.texts("ana") == ["The user has a cat."]


def test_right_to_left_text_aligns_right(tenant):
    for text in ["אני גרה בחיפה.", "I like green tea."]:
        tenant.post("/memories", user="ana", text=text)
    page = tenant.as_user("ana")
    gaps = page.locator(".words").evaluate_all("""all => all.map(words => {
        const text = document.createRange();
        text.selectNodeContents(words.querySelector("bdi"));
        const [inner, outer] = [text, words].map(box => box.getBoundingClientRect());
        return [inner.left - outer.left < 2, outer.right - inner.right < 2];
    })""")
    assert sorted(gaps) == [[False, True], [True, False]]
