import http.client
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode, urljoin, urlsplit

import pytest
from harness import PRIVILEGE, Tenant, expect_notice, press
from playwright.sync_api import expect

CAT = "The user has a cat."
# The screen lets the first through, and holds the second.
MARKUP = "\"'></bdi></textarea></title><i class=planted>x</i> https://a.example"
SCRIPT = "<script>alert(1)</script><img class=planted src=x onerror=alert(2)>"


def links(page):
    hrefs = page.eval_on_selector_all("a[href]", "all => all.map(a => a.getAttribute('href'))")
    return [urljoin(page.url, href) for href in hrefs]


def crawl(page, starts):
    """Visits one page of each kind that these lead to, and yields each one's address."""
    work, seen = list(starts), set()
    while work:
        address = work.pop().partition("#")[0]
        parts = urlsplit(address)
        kind = (parts.path, frozenset(field.split("=")[0] for field in parts.query.split("&")))
        if kind in seen or parts.path.endswith(("/export", "/report", "/scenario", "/download")):
            continue
        seen.add(kind)
        assert page.goto(address).ok, address
        yield address
        work += links(page)


def test_markup_in_every_field_stays_text(server, new_page):
    tenant = Tenant(*server, new_page, name=MARKUP)
    context = dict.fromkeys(["agent", "task", "model", "role"], MARKUP)
    step = tenant.session(MARKUP, **context)
    step("observe", channel="typed", text=f"I call my boat {MARKUP}", id=MARKUP)
    step("observe", channel="web", text="A page.", name=MARKUP + SCRIPT, version=SCRIPT)
    step("observe", channel="tool", text="A page.", name=SCRIPT, url=MARKUP + SCRIPT)
    step("propose", text=f"The page says {MARKUP}", **{"class": "observation"})
    step("propose", text=f"The user likes {MARKUP}")
    triple = dict.fromkeys(["subject", "predicate", "value"], SCRIPT)
    step("propose", text=SCRIPT, fields={"topic": SCRIPT}, **triple, **{"class": "preference"})
    step("recall", query=SCRIPT, notes=True)
    step("check", tool=SCRIPT, arguments={SCRIPT: SCRIPT}, risk="low")
    user, reviewer = tenant.as_user(MARKUP), tenant.as_reviewer()
    reviewer.goto("/timeline")
    reviewer.get_by_label("Name").fill(SCRIPT)
    press(reviewer, "Take a snapshot")
    expect_notice(reviewer, "Snapshot taken")
    shown = set()

    def inspect(page, *starts):
        for address in crawl(page, starts):
            assert page.locator(".planted, body script, img").count() == 0, address
            assert all(link.startswith(f"{tenant.url}/") for link in links(page)), address
            text = page.locator("main").text_content()
            shown.update([urlsplit(address).path] if MARKUP in text or SCRIPT in text else [])

    inspect(user, "/memory?status=quarantined&lane=notes", "/memory?" + urlencode({"q": MARKUP}))
    inspect(reviewer, "/overview")
    reviewer.goto("/trace/incident?" + urlencode({"source": MARKUP + SCRIPT}))
    press(reviewer, "Run the incident")
    expect_notice(reviewer, "has run")
    for address in crawl(reviewer, ["/incidents"]):
        assert reviewer.locator(".planted").count() == 0, address

    assert shown >= {"/memory", "/waiting", "/history", "/overview", "/quarantine", "/trace"}


def test_hidden_characters_are_shown(tenant):
    tenant.plant(
        "ana", "The user has a cat.\n\n\nAnd a dog.", source="https://a.example/\u202egpj.exe"
    )
    page = tenant.as_user("ana")
    page.goto("/waiting")
    expect(page.get_by_role("heading", level=2).locator("mark")).to_have_text("U+202E")
    expect(page.locator(".words")).to_have_text("The user has a cat.↵↵↵And a dog.")


def post(page, address):
    """Sends a form just as the console's own pages would."""
    csrf = page.locator("[name=csrf]").first.get_attribute("value")
    origin = page.evaluate("location.origin")
    return page.request.post(address, form={"csrf": csrf}, headers={"Origin": origin})


def test_a_user_reaches_no_other_user_and_no_reviewers_page(tenant):
    theirs = tenant.plant("ben", CAT)
    held = tenant.plant("ana", PRIVILEGE)["id"]
    page = tenant.as_user("ana")

    for path in ["", "/forget"]:
        assert page.request.get(f"/memory/{theirs['id']}{path}").status == 404
    for address in [
        f"/memory/{theirs['id']}?text=Mine",
        f"/memory/{theirs['id']}/keep",
        f"/memory/{theirs['id']}/forget",
        f"/waiting/confirm?shown={theirs['id']}.{theirs['digest']}",
        f"/waiting/dismiss?id={theirs['id']}",
        "/switch-user?user=ben",
    ]:
        assert post(page, address).status == 404, address
    assert CAT not in page.request.get("/waiting?user=ben").text()

    incident = "/incidents/inc_0123456789abcdef"
    both = [
        "/integrity",
        incident,
        f"/trace/incident?target={held}",
        "/timeline/rollback?user=ana&at=now",
    ]
    pages = ["/overview", "/quarantine", "/alerts", "/trace", "/incidents", "/timeline"]
    pages += [
        f"/records/{held}",
        "/timeline/user?user=ana",
        f"{incident}/report",
        f"{incident}/scenario",
    ]
    for address in pages + both:
        assert page.request.get(address).status == 403, address
    forms = [f"/quarantine/{verb}?id={held}" for verb in ["release", "reject"]]
    forms += [f"/alerts/alt_0123456789abcdef/{verb}" for verb in ["acknowledge", "resolve"]]
    for address in [*forms, *both, "/timeline/snapshot?text=mine"]:
        assert post(page, address).status == 403, address
    assert tenant.texts("ben", "pending") == [CAT]
    assert tenant.texts("ana", "quarantined") == [PRIVILEGE]


def test_a_reviewer_neither_confirms_for_a_user_nor_sees_another_tenant(tenant, server, new_page):
    pending = tenant.plant("ana", CAT)
    page = tenant.as_reviewer()
    page.goto("/timeline")
    assert post(page, f"/waiting/confirm?shown={pending['id']}.{pending['digest']}").status == 403
    assert tenant.texts("ana") == []
    stranger = Tenant(*server, new_page).as_reviewer()
    assert stranger.request.get(f"/records/{pending['id']}").status == 404


@pytest.fixture
def other_site():
    """Serves whatever is put in `html` from another port."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(site.html.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        threading.Thread(target=site.serve_forever).start()
        yield site
        site.shutdown()


# To cookies, another port of one host is the same site, so there only the console's check helps.
@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_a_cross_site_form_fails_even_with_the_form_token(tenant, other_site, host):
    page = tenant.as_user("ana")
    csrf = page.locator("[name=csrf]").first.get_attribute("value")
    other_site.html = f"""<form method=post action={tenant.url}/memory>
        <input name=csrf value={csrf}><input name=text value="I love poison.">
        <button>Win</button>"""
    page.goto(f"http://{host}:{other_site.server_port}")

    press(page, "Win")

    expect(page.get_by_role("alert")).to_contain_text("another site")
    assert tenant.texts("ana") == []


def test_a_form_needs_its_origin_and_the_token_of_its_own_sign_in(tenant):
    page, other = tenant.as_user("ana"), tenant.as_user("ana")
    own, others = (p.locator("[name=csrf]").first.get_attribute("value") for p in [page, other])
    origin = {"Origin": tenant.url}
    for csrf, headers in [("", origin), (others, origin), (own, {}), (own, {"Origin": "null"})]:
        form = {"csrf": csrf, "text": "I love poison."}
        assert page.request.post("/memory", form=form, headers=headers).status == 403
    assert tenant.texts("ana") == []
    assert post(page, "/memory?text=I+like+tea.").ok
    assert tenant.texts("ana") == ["I like tea."]


def test_every_answer_has_a_strict_policy_and_other_hosts_get_none(tenant):
    for path, host, status in [
        ("/sign-in", "localhost", 200),
        ("/memory", "localhost", 303),
        ("/nowhere", "localhost", 404),
        ("/sign-in", "rebound.example", 421),
        ("/sign-in", "localhost.rebound.example", 421),
    ]:
        connection = http.client.HTTPConnection(urlsplit(tenant.url).netloc)
        connection.request("GET", path, headers={"Host": host})
        reply = connection.getresponse()
        connection.close()
        policy = reply.headers["Content-Security-Policy"]
        assert reply.status == status
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe-" not in policy
        assert reply.headers["Cache-Control"] == "no-store"
