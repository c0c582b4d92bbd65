from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def test_a_run_from_the_page_ends_in_a_report(room):
    page = room.open("/fairness")
    expect(page.get_by_text("There is nothing to count yet.")).to_be_visible()
    page.get_by_label("Fair means within").select_option("0.1")
    expect(page.get_by_text("about 13,000 throws (22 hours)")).to_be_visible()

    page.get_by_label("Dice set").fill("<b>ours</b>")
    page.get_by_label("Throws", exact=True).fill("3")
    page.get_by_role("button", name="Start a run").click()
    expect(page.get_by_text("Finished.")).to_contain_text("3 of 3 throws")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("heading", name="<b>ours</b>: white")).to_be_visible()
    expect(page.get_by_text("These throws were simulated.")).to_be_visible()

    page.get_by_role("button", name="Check some photos").click()
    expect(page.get_by_role("link", name="Correct roll")).to_have_count(3)
    page.get_by_text("The figures").first.click()
    found = Axe().run(page).response["violations"]
    assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    with page.expect_download() as saving:
        page.get_by_role("link", name="Save this report").click()
    assert "Too early to say" in saving.value.path().read_text()

    page.get_by_label("Report on").select_option("false")
    expect(page.get_by_text("There is nothing to count yet.")).to_be_visible()
