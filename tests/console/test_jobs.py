"""Each job of the console, done in a real browser and checked against the API."""

import re
from dataclasses import replace

from playwright.sync_api import expect

from tests.console.browser import PHONE
from tests.console.sample import sample_tenant
from tests.support.api import new_tenant
from tests.support.jobs import failed_job

TEA, DOG = "I drink green tea every morning.", "My dog is called Biscuit."
RENTS = ["My rent is 1450 euros a month.", "My rent is 1480 euros a month."]
MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script><b>bold</b>'
PAGES = ["Memories", "Tensions", "Prompt", "Self-model", "Users", "Usage", "Keys", "Jobs", "Settings"]


def test_a_user_is_chosen_from_the_list_or_by_id_and_stays_chosen(tab, api):
    api.user("zoë/50% ?").remember(TEA)
    api.user("sam").remember(DOG)
    tab.sign_in(api.session)
    tab.is_on("Users")
    tab.press("zoë/50% ?")
    expect(tab.texts).to_have_text([TEA])
    tab.page.reload()
    expect(tab.texts).to_have_text([TEA])
    tab.go("Users")
    tab.field("User id").fill("sam")
    tab.press("Open")
    expect(tab.texts).to_have_text([DOG])
    tab.press("Filters")
    tab.field("Every user").check()
    expect(tab.cards).to_have_count(2)


def test_a_search_shows_the_hits_and_shares_that_the_api_gives(tab, api):
    api.remember(TEA, domains=["food"])
    api.remember(DOG, observedAt="2020-03-01T12:00:00Z")
    best = api.post("/v1/recall", query="what tea do I drink?", explain=True)["results"][0]
    tab.sign_in(api.session)
    tab.search("what tea do I drink?")
    expect(tab.texts.first).to_have_text(TEA)
    expect(tab.cards.first.locator(".score")).to_have_text(f"{best['score']:.2f}")
    strongest = tab.field("Why it ranked", tab.cards.first).get_by_role("listitem").first
    expect(strongest).to_contain_text(f" {int(max(best['explain'].values()) * 100 + 0.5)}%")
    tab.press("Filters")
    tab.field("Until").fill("2019-01-01")
    tab.shows("Nothing bears on that")
    tab.search("")
    tab.field("Until").fill("2020-03-01")
    expect(tab.texts).to_have_text([DOG])
    tab.press("Clear filters")
    tab.field("Domain").fill("food")
    tab.page.keyboard.press("Enter")
    expect(tab.texts).to_have_text([TEA])


def test_a_long_list_comes_a_page_at_a_time(tab, api):
    api.post("/v1/memories", items=[{"content": f"Note {n}", "type": "episodic"} for n in range(52)])
    tab.sign_in(api.session)
    expect(tab.cards).to_have_count(50)
    tab.press("Show more")
    expect(tab.cards).to_have_count(52)
    expect(tab.page.get_by_role("button", name="Show more")).to_be_hidden()


def test_a_memory_is_added_edited_pinned_forgotten_and_restored(tab, api):
    tab.sign_in(api.session)
    tab.shows("No memories yet")
    tab.press("Add a memory")
    tab.answer("Remember", content="   ")
    tab.allow_refusals(400)
    expect(tab.dialog.get_by_role("alert")).to_have_text("Content: must not be empty.")
    tab.answer("Remember", content=TEA, domains="food, habits")
    tab.press("Edit")
    tab.answer("Save", content="I drink coffee every morning.")
    expect(tab.texts).to_have_text(["I drink coffee every morning."])
    tab.press("Timeline")
    expect(tab.dialog.locator(".timeline .quoted")).to_have_text(["I drink coffee every morning.", TEA])
    expect(tab.dialog.locator(".timeline .badge")).to_have_text(["Current", "Edited"])
    tab.press("Close")
    tab.press("Pin")
    expect(tab.cards.locator(".badge")).to_have_text(["Pinned", "food", "habits"])
    tab.press("Forget")
    tab.shows("No memories yet")
    assert api.contents() == []
    tab.press("Filters")
    tab.field("Status").select_option("Forgotten")
    tab.press("Restore", tab.cards.filter(has_text="coffee"))
    tab.shows("No memory matches")
    assert api.contents(tier="L0") == ["I drink coffee every morning."]


def test_tensions_are_settled_side_by_side(tab, api):
    api.post("/v1/tensions", claimA="Ships on Monday.", claimB="Ships on Friday.", actionableQuestion="When?")
    for rent in RENTS:
        api.remember(rent)
    tab.sign_in(api.session)
    tab.go("Tensions")
    rent = tab.page.locator(".tension", has_text="1450")
    expect(rent.locator(".quoted")).to_have_text(RENTS)
    expect(rent.get_by_role("heading", level=2)).not_to_contain_text("1450")
    earlier, later = (side.bounding_box() for side in rent.locator(".side").all())
    assert earlier["y"] == later["y"]
    tab.press("Keep the earlier", rent)
    expect(rent).to_have_count(0)
    tab.press("Merge…")
    tab.answer("Merge", mergedContent="We ship on Monday and Friday.")
    tab.shows("Nothing to settle")
    assert api.contents() == ["We ship on Monday and Friday.", RENTS[0]]
    tab.field("Show").select_option("Settled")
    expect(tab.page.locator(".tension .badge")).to_have_text(["Kept the earlier", "Merged"])


def test_the_prompt_block_is_exactly_what_an_agent_gets(tab, api):
    api.remember("The deploy target is ZQ7X4M2K.")
    api.remember(TEA, tier="L0")
    tab.sign_in(api.session)
    tab.go("Prompt")
    tab.field("Message").fill("deploy to ZQ7X4M2K")
    tab.press("Build the prompt")
    tab.shows("Named by the message")
    block = api.post("/v1/context", userMessage="deploy to ZQ7X4M2K")
    assert tab.page.locator("pre").text_content() == block["text"]
    tab.shows(f"{block['totalTokens']} of 2,000 tokens")


def test_usage_is_charted_by_day_with_its_cost(tab, backend):
    api = new_tenant(backend, plan_id="awakened")
    backend.clock.advance(days=-10)
    api.remember(TEA)
    backend.clock.offset = 0
    api.remember(DOG)
    tab.sign_in(api.session)
    backend.drain()
    used = api.get("/v1/usage", **{"from": "2020-01-01"})
    tab.go("Usage")
    totals = [str(used["totalCalls"]), f"${used['amountMicros'] / 1e6:.6f}".rstrip("0"), "awakened"]
    expect(tab.page.locator(".totals dd")).to_have_text(totals)
    costs = tab.page.get_by_role("img", name="Cost a day").locator("rect")
    expect(costs).to_have_count(len(used["days"]))
    expect(costs.first).to_contain_text("$0.0001")
    expect(tab.page.get_by_role("img", name="Calls a day")).to_contain_text("remember: 1")
    tab.field("Period").select_option("Last 7 days")
    expect(costs).to_have_count(len(used["days"]) - 1)


def test_a_key_is_minted_rotated_and_revoked(tab, api):
    def revealed():
        holder = replace(api, key=tab.dialog.locator("pre").text_content())
        tab.press("Done")
        return holder

    tab.sign_in(api.session)
    tab.go("Keys")
    tab.press("Mint a key")
    tab.field("Write memories").uncheck()
    tab.answer("Mint", name="reader", userId="sam", days="7")
    first = revealed()
    assert first.contents() == []
    minted = api.session.get("/v1/keys")["keys"][-1]
    assert (minted["scopes"], minted["userId"]) == (["memories:read", "stats:read"], "sam")
    assert minted["expiresAt"] - minted["createdAt"] == 7 * 86_400_000
    tab.press("Rotate reader")
    tab.answer("Rotate")
    second = revealed()
    assert [each.request("GET", "/v1/memories").status_code for each in (first, second)] == [401, 200]
    tab.shows("Revoked")
    tab.press("Revoke reader")
    tab.answer("Revoke")
    expect(tab.page.get_by_role("cell", name="Revoked")).to_have_count(2)
    assert second.request("GET", "/v1/memories").status_code == 401


def test_settings_are_saved_and_a_bad_one_is_explained(tab, api):
    before = api.get("/v1/settings")
    tab.sign_in(api.session)
    tab.go("Settings")
    tab.field("Redact secrets").uncheck()
    tab.field("Require a user").check()
    tab.field("When equally trusted memories disagree").select_option("Keep the newest")
    tab.field("Time zone").fill("Mars/Olympus")
    tab.allow_refusals(400)
    tab.press("Save settings")
    expect(tab.page.get_by_role("alert")).to_contain_text("Timezone")
    tab.field("Time zone").fill("Asia/Tokyo")
    tab.press("Save settings")
    tab.shows("Settings saved.")
    changes = {"redactSecrets": False, "requireUser": True, "onConflict": "newest", "timezone": "Asia/Tokyo"}
    assert api.get("/v1/settings") == before | changes


def test_a_failed_job_is_retried(tab, api, backend):
    failed_job(api.user("sam"), DOG)
    tab.sign_in(api.session)
    tab.go("Jobs")
    tab.shows("The model did not answer.")
    tab.press("Retry")
    tab.shows("Queued again.")
    backend.drain()
    tab.press("Refresh")
    tab.shows("All caught up")
    assert api.user("sam").contents() == [DOG]


def test_a_user_is_erased_only_once_their_id_is_typed(tab, api):
    api.user("a/b c").remember(TEA)
    api.user("sam").remember(DOG)
    tab.sign_in(api.session)
    tab.press("Erase a/b c")
    tab.answer("Erase for good", typed="sam")
    tab.shows("Nothing was erased.")
    assert api.user("a/b c").contents() == [TEA]
    tab.answer("Erase for good", typed="a/b c")
    tab.shows("Erased 1 memory.")
    assert (api.user("a/b c").contents(), api.user("sam").contents()) == ([], [DOG])


def test_html_stays_text_on_every_page(tab, api):
    def stays_text():
        expect(tab.page.locator("#app")).to_contain_text(MARKUP)
        expect(tab.page.locator("#app :is(b, script, img[src=x])")).to_have_count(0)

    user = api.user(MARKUP)
    user.remember(MARKUP, domains=[MARKUP], metadata={MARKUP: MARKUP}, tier="L0")
    user.post("/v1/tensions", claimA=MARKUP, claimB=MARKUP, actionableQuestion=MARKUP)
    user.post("/v1/self-model/outcome", domain=MARKUP, success=False, failurePattern=MARKUP, strategy=MARKUP)
    api.with_new_key(name=MARKUP, userId=MARKUP)
    tab.sign_in(api.session)
    expect(tab.texts).to_have_text([MARKUP])
    tab.press("Timeline")
    expect(tab.dialog.locator(".quoted")).to_have_text(MARKUP)
    stays_text()
    tab.press("Close")
    for title in ("Tensions", "Prompt", "Self-model", "Users", "Keys"):
        tab.go(title)
        expect(tab.page.get_by_role("main")).to_contain_text("<b>bold</b>")
        stays_text()
    assert tab.page.evaluate("window.ran") is None


def test_the_keyboard_alone_adds_and_pins_a_memory(tab, api):
    keyboard, focused = tab.page.keyboard, tab.page.locator(":focus")

    def tab_to(label):
        for _ in range(12):
            keyboard.press("Tab")
            if focused.text_content() == label:
                return keyboard.press("Enter")
        raise AssertionError(f"Tab does not reach {label}")

    tab.sign_in(api.session)
    tab_to("Add a memory")
    keyboard.insert_text(TEA)
    keyboard.press("Control+Enter")
    expect(tab.texts).to_have_text([TEA])
    tab_to("Timeline")
    keyboard.press("Escape")
    expect(focused).to_have_text("Timeline")
    tab_to("Pin")
    expect(focused).to_have_text("Unpin")
    assert api.contents(tier="L0") == [TEA]


def test_every_page_fits_a_phone_in_the_dark(tab, backend):
    api = sample_tenant(backend)
    api.user("maya").remember("https://example.com/" + "long" * 40)
    failed_job(api.user("maya"), DOG)
    tab.page.set_viewport_size(PHONE)
    tab.page.emulate_media(color_scheme="dark")
    tab.sign_in(api)
    for title in PAGES:
        expect(tab.page.get_by_role("link", name=title, exact=True)).to_be_in_viewport(ratio=1)
        tab.go(title)
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], title
    background = tab.page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 64


def test_the_self_model_shows_the_weakest_domain_first(tab, api):
    for _ in range(2):
        api.post("/v1/self-model/outcome", domain="maths", success=True)
        api.post("/v1/self-model/outcome", domain="dates", success=False, failurePattern="Wrong time zone")
    tab.sign_in(api.session)
    tab.go("Self-model")
    expect(tab.page.locator(".domain")).to_have_text(
        [re.compile("datesWeak40%.*Wrong time zone"), re.compile("^maths9")]
    )


def test_a_page_that_cannot_load_says_so_and_tries_again(tab, api, context):
    tab.sign_in(api.session)
    tab.allowed += ("Failed to load resource: net::ERR_INTERNET_DISCONNECTED",)
    context.set_offline(True)
    try:
        tab.go("Tensions")
        tab.shows("The service did not answer.")
    finally:
        context.set_offline(False)
    tab.press("Try again")
    tab.shows("Nothing to settle")
