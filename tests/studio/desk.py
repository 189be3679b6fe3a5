"""Working on a design's page."""

_DROP = """(zone, [name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
_PLACE = """node => {
  const boxOf = (selector) => document.querySelector(selector).getBoundingClientRect();
  const [whole, box] = [".proof img", `.handle[data-node="${node}"]`].map(boxOf);
  return [(box.x - whole.x) / whole.width, (box.y - whole.y) / whole.height, box.width / whole.width];
}"""


def handle(page, node):
    return page.locator(f".handle[data-node={node}]")


async def revised(page, act):
    """Waits until what `act` does has led to another design, which can be edited."""
    await page.evaluate("window.before = document.querySelector('.handles'), null")
    await act
    await page.wait_for_function("() => ![null, window.before].includes(document.querySelector('.handles'))")


async def place(page, node):
    """Its left, top and width, in shares of the design."""
    return await page.evaluate(_PLACE, node)


async def drop(zone, name, content):
    await zone.evaluate(_DROP, [name, content.decode()])


async def drag(page, grabbed, across, down, by_touch=False):
    """By those shares of the design."""
    await grabbed.scroll_into_view_if_needed()
    whole, box = await page.locator(".proof img").bounding_box(), await grabbed.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    path = [{"x": x + part * across * whole["width"], "y": y + part * down * whole["height"]} for part in (0, 0.5, 1)]
    if by_touch:
        touches = await page.context.new_cdp_session(page)
        steps = zip(("Start", "Move", "Move", "End"), (*([point] for point in path), []), strict=True)
        for kind, points in steps:
            await touches.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        return
    await page.mouse.move(**path[0])
    await page.mouse.down()
    await page.mouse.move(**path[-1], steps=2)
    await page.mouse.up()
