from playwright.sync_api import expect


def test_the_demo_opens_every_seat_in_one_browser_and_its_experts_answer(start_server, open_tab):
    server = start_server("demo")
    stranger = open_tab(server.url, "stranger")
    stranger.sees("You need a link")
    assert not stranger.has_received("colon cancer")

    tab = open_tab(server.host_link, "host")
    tab.sees("Try each role", "Dr Larch (fictional)")
    tab.photograph("demo")
    seats = tab.page.get_by_role("link", name="Open", exact=True)
    expect(seats).to_have_count(8)
    console, screen, _, expert, *_ = [seat.get_attribute("href") for seat in seats.all()]
    others = [tab.page.context.new_page() for _ in range(2)]
    for page, link in zip(others, (screen, expert), strict=True):
        page.goto(link)
    tab.page.goto(console)
    for label in ("Start the meeting", *["Next"] * 3):
        tab.press(label)
    tab.sees("● Online")
    tab.press("Let the fictional experts answer")
    expect(others[0].get_by_text("4 of 5 have answered")).to_be_visible()
    expect(others[1].get_by_text("What others will see")).to_be_visible()

    tab.click("Panel and links")
    tab.press("Revoke")
    expect(others[1].get_by_text("This link does not work")).to_be_visible()
    tab.page.reload()
    tab.sees("This link has been revoked")
