"""Our own pages in Chromium."""

from contextlib import asynccontextmanager

from playwright.async_api import expect

PATIENCE = 90_000
expect.set_options(timeout=PATIENCE)

# Every new window would otherwise load the address bar's own pages, start a spare renderer and emulate a GPU.
# This list replaces Playwright's, so it repeats what matters of that.
_UNUSED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,AimEnabled,DestroyProfileOnBrowserClose,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,"
    "OptimizationHints,PaintHolding,PreconnectToSearch,Translate"
)
LEAN_CHROMIUM = ["--disable-gpu", "--disable-software-rasterizer", f"--disable-features={_UNUSED}"]


@asynccontextmanager
async def strict_page(browser, url, outages=False, **options):
    """A page that must ask nothing of other hosts, and report no error but, with `outages`, failed connections."""
    context = await browser.new_context(base_url=url, **{"viewport": {"width": 1400, "height": 800}} | options)
    context.set_default_timeout(PATIENCE)
    page, faults = await context.new_page(), []
    page.on("request", lambda request: request.url.startswith((url, "data:")) or faults.append(request.url))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    try:
        yield page
    finally:
        await context.close()
    excused = ("WebSocket connection to", "Failed to load resource") if outages else ()
    assert [fault for fault in faults if not fault.startswith(excused)] == []
