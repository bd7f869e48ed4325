import shutil

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(params=[1280, 375], ids=["desktop", "phone"])
def tab(request, page, tmp_path):
    """The report, open in Chromium. It must log nothing, and ask for nothing but itself."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    file, messages, requests = tmp_path / "report.html", [], []
    page.save({"html": str(file)})
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        tab = browser.new_page(viewport={"width": request.param, "height": 800}, offline=True)
        tab.on("console", lambda message: messages.append(message.text))
        tab.on("pageerror", lambda error: messages.append(str(error)))
        tab.on("request", lambda sent: requests.append(sent.url))
        tab.goto(file.as_uri())
        yield tab
        browser.close()
    assert messages == []
    assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]


def test_the_page_works(tab, markup):
    def texts(selector):
        return tab.locator(selector).all_text_contents()

    assert tab.title() == "toy: anaphor report"
    assert texts(".reference")[2] == markup
    assert tab.evaluate("document.images[0].naturalWidth") == 1600

    tab.click("#next")
    tab.click("#next")
    assert texts(".reference") == ["Nummer 7", "Nummer 8"]
    assert tab.is_disabled("#next")
    tab.fill("#search", "NUMMER 3")
    assert texts(".reference") == ["Nummer 3"]
    tab.check("#differ")
    assert tab.inner_text("#status").startswith("No sentence matches")
    tab.fill("#search", "")
    assert texts(".sentence mark") == ["A lamp", "It"]
    assert texts(".sentence u") == ["Es"]

    assert tab.locator("#chart polyline").count() == 2
    tab.locator("#legend input").first.uncheck()
    assert texts("#chart polyline") == ["Base Doc"]

    for summary in tab.locator("summary").all():
        summary.click()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
