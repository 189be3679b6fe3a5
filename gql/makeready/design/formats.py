"""Named canvas sizes, and where text and logos may stand on each."""

from enum import StrEnum

from makeready.design.geometry import Box
from makeready.design.value import Value
from makeready.errors import InvalidError

MIN_SIDE = 50
MAX_SIDE = 4096
MIN_AREA = 320 * 50
MM_PER_INCH = 25.4
_SHEET_LONG_SIDE = 1800


class Shape(StrEnum):
    STRIP = "strip"
    WIDE = "wide"
    SQUARE = "square"
    TALL = "tall"
    SKYSCRAPER = "skyscraper"


def shape_of(width: float, height: float) -> Shape:
    ratio = width / height
    if ratio > 5:
        return Shape.STRIP
    if ratio > 1.25:
        return Shape.WIDE
    if ratio >= 0.85:
        return Shape.SQUARE
    return Shape.TALL if ratio >= 1 / 3 else Shape.SKYSCRAPER


class Canvas(Value):
    """Text and logos stay inside `safe` and out of each `covered` box, which the platform draws over."""

    format: str | None = None
    width: int
    height: int
    safe: Box
    covered: tuple[Box, ...] = ()
    dpi: float | None = None
    """Pixels to the inch, for a canvas that is printed. Millimetres and points follow from it."""

    @property
    def shape(self) -> Shape:
        return shape_of(self.width, self.height)

    @property
    def frame(self) -> Box:
        return Box(x=0, y=0, width=self.width, height=self.height)

    @property
    def has_controls(self) -> bool:
        """Whether, as on a story, a platform's controls take its head and a deep foot."""
        return self.shape is Shape.TALL and self.safe.bottom < 0.8 * self.height

    @property
    def clear(self) -> Box:
        """What those controls leave in view."""
        return self.frame.but(y=self.safe.y, height=self.safe.height) if self.has_controls else self.frame


class Format(Value):
    key: str
    name: str
    canvas: Canvas


def _inset(width: int, height: int, side: float, top: float, bottom: float) -> Box:
    return Box(x=side, y=top, width=width - 2 * side, height=height - top - bottom)


def _format(
    key: str, name: str, width: int, height: int, margins: tuple[float, float, float], *covered: tuple[int, ...]
) -> Format:
    boxes = tuple(Box(x=x, y=y, width=w, height=h) for x, y, w, h in covered)
    canvas = Canvas(format=key, width=width, height=height, safe=_inset(width, height, *margins), covered=boxes)
    return Format(key=key, name=name, canvas=canvas)


def _display_ad(key: str, name: str, width: int, height: int) -> Format:
    margin = max(5, round(0.08 * min(width, height)))
    return _format(key, name, width, height, (margin, margin, margin))


def _card(key: str, name: str, width: int, height: int, margins: tuple[float, float, float]) -> Format:
    entry = _format(key, name, width, height, margins)
    return entry.but(canvas=entry.canvas.but(dpi=300))


def _sheet(width_mm: float, height_mm: float, dpi: float) -> Canvas:
    width, height = (round(side / MM_PER_INCH * dpi) for side in (width_mm, height_mm))
    margin = max(5, round(0.07 * min(width, height)))
    return Canvas(width=width, height=height, safe=_inset(width, height, margin, margin, margin), dpi=dpi)


def _paper(key: str, name: str, width_mm: float, height_mm: float, dpi: float) -> Format:
    return Format(key=key, name=name, canvas=_sheet(width_mm, height_mm, dpi).but(format=key))


# Margins are (each side, top, bottom). The platforms' own guides disagree in places; correct them here.
FORMATS: dict[str, Format] = {
    entry.key: entry
    for entry in (
        _format("linkedin-banner", "LinkedIn profile banner", 1584, 396, (317, 60, 80)),
        # The company's logo stands over the lower left.
        _format("linkedin-company-banner", "LinkedIn company banner", 1128, 191, (200, 18, 18)),
        _format("x-header", "X header", 1500, 500, (75, 60, 60), (0, 320, 390, 180)),
        _format("youtube-banner", "YouTube banner", 2560, 1440, (507, 509, 509)),
        _format("youtube-thumbnail", "YouTube thumbnail", 1280, 720, (64, 36, 36), (1080, 630, 200, 90)),
        _format("story", "Story or Reel", 1080, 1920, (65, 269, 672)),
        _format("instagram-post", "Instagram post", 1080, 1080, (64, 64, 64)),
        _format("instagram-portrait", "Instagram portrait post", 1080, 1350, (64, 64, 64)),
        _format("open-graph", "Open Graph card", 1200, 630, (60, 32, 32)),
        _format("poster", "Pin or poster", 1000, 1500, (50, 75, 75)),
        # Twice the 820×312 that is shown. A phone crops it to 16:9.
        _format("facebook-cover", "Facebook cover", 1640, 624, (265, 48, 64)),
        _format("facebook-group-cover", "Facebook group cover", 1640, 856, (96, 120, 120)),
        _format("twitch-banner", "Twitch profile banner", 1200, 480, (96, 60, 60)),
        _format("email-header", "Email header", 1200, 400, (60, 36, 36)),
        _format("slide", "Presentation slide", 1920, 1080, (112, 80, 80)),
        # Print sizes at 300 pixels to the inch, without bleed: 5×7, 6×4, 3.5×2 and 5.5×2.
        _card("greeting-card", "Greeting card or invitation", 1500, 2100, (102, 120, 120)),
        _card("postcard", "Postcard or voucher", 1800, 1200, (100, 86, 86)),
        _card("business-card", "Business card", 1050, 600, (60, 54, 54)),
        _card("ticket", "Ticket", 1650, 600, (72, 48, 48)),
        # ISO 216 and North American paper, in millimetres. A larger sheet is read from further off, so has fewer pixels
        # to the inch. Vector exports stay sharp at any size.
        _paper("a6", "A6", 105, 148, 300),
        _paper("a5", "A5", 148, 210, 200),
        _paper("a4", "A4", 210, 297, 150),
        _paper("a3", "A3", 297, 420, 120),
        _paper("a2", "A2", 420, 594, 100),
        _paper("a1", "A1", 594, 841, 75),
        _paper("letter", "US Letter", 215.9, 279.4, 150),
        _paper("legal", "US Legal", 215.9, 355.6, 150),
        _paper("tabloid", "US Tabloid", 279.4, 431.8, 120),
        _paper("a5-landscape", "A5 landscape", 210, 148, 200),
        _paper("a4-landscape", "A4 landscape", 297, 210, 150),
        _paper("a3-landscape", "A3 landscape", 420, 297, 120),
        _paper("letter-landscape", "US Letter landscape", 279.4, 215.9, 150),
        _display_ad("medium-rectangle", "Medium rectangle", 300, 250),
        _display_ad("large-rectangle", "Large rectangle", 336, 280),
        _display_ad("leaderboard", "Leaderboard", 728, 90),
        _display_ad("billboard", "Billboard", 970, 250),
        _display_ad("half-page", "Half page", 300, 600),
        _display_ad("skyscraper", "Wide skyscraper", 160, 600),
        _display_ad("mobile-banner", "Mobile banner", 320, 50),
    )
}


def named_canvas(key: str) -> Canvas:
    if key not in FORMATS:
        raise InvalidError(f"There is no format {key[:80]!r}. Use one of: {', '.join(FORMATS)}.", ("format",))
    return FORMATS[key].canvas


def sized_canvas(width: int, height: int) -> Canvas:
    """A size that is exactly a named format's takes that format's safe zone."""
    for field, side in (("width", width), ("height", height)):
        if not MIN_SIDE <= side <= MAX_SIDE:
            raise InvalidError(f"The {field} must be from {MIN_SIDE} to {MAX_SIDE} pixels, not {side}.", (field,))
    if width * height < MIN_AREA:
        raise InvalidError(f"{width}×{height} is too small: a canvas needs the area of 320×50 or more.", ("width",))
    for entry in FORMATS.values():
        if (entry.canvas.width, entry.canvas.height) == (width, height):
            return entry.canvas
    margin = max(5, round(0.06 * min(width, height)))
    return Canvas(width=width, height=height, safe=_inset(width, height, margin, margin, margin))


def printed_canvas(width_mm: float, height_mm: float) -> Canvas:
    """A sheet of any size. One within a millimetre of a named format is that format."""
    if not 0 < max(width_mm, height_mm) <= 20 * min(width_mm, height_mm):
        raise InvalidError(f"{width_mm:g}×{height_mm:g} mm is too narrow: one side may be 20 times the other at most.")
    for entry in FORMATS.values():
        if dpi := entry.canvas.dpi:
            sides = (entry.canvas.width / dpi * MM_PER_INCH, entry.canvas.height / dpi * MM_PER_INCH)
            if abs(sides[0] - width_mm) <= 1 and abs(sides[1] - height_mm) <= 1:
                return entry.canvas
    return _sheet(width_mm, height_mm, _SHEET_LONG_SIDE / max(width_mm, height_mm) * MM_PER_INCH)


def canvas_like(width: float, height: float) -> Canvas:
    """Of that size, or of that shape where the size is no canvas's: a pattern may be measured in any unit."""
    if min(width, height) >= MIN_SIDE and max(width, height) <= MAX_SIDE and width * height >= MIN_AREA:
        return sized_canvas(round(width), round(height))
    scale = 1080 / (width * height) ** 0.5
    across, down = (min(MAX_SIDE, max(MIN_SIDE, round(side * scale))) for side in (width, height))
    return sized_canvas(across, down)
