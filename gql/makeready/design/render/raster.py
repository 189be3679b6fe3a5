"""Exports a finished design as PNG or JPEG."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Literal

import resvg_py
from PIL import Image

from makeready.design.media.bitmaps import encode
from makeready.errors import InvalidError

RasterFormat = Literal["PNG", "JPEG"]

MAX_EXPORT_PIXELS = 36_000_000
MAX_EXPORT_SIDE = 16_000

_BEST_QUALITY, _WORST_QUALITY = 92, 20
# Below this quality, halving the colour resolution does less harm than coarser blocks.
_FULL_CHROMA_QUALITY = 70


def design_size(svg: str) -> tuple[float, float]:
    view_box = re.search(r'viewBox="([^"]+)"', svg)
    if view_box is None:
        raise ValueError("A design always has a viewBox.")
    _, _, width, height = map(float, view_box[1].split())
    return width, height


def scaled_size(width: float, height: float, scale: float) -> tuple[int, int]:
    """The pixel size of an export, if it is within the limits."""
    largest = min(MAX_EXPORT_SIDE / max(width, height), (MAX_EXPORT_PIXELS / (width * height)) ** 0.5)
    if not 0 < scale <= largest:
        raise InvalidError(
            f"The scale is {scale:g}; for this design it must be above 0 and at most {int(largest * 100) / 100:g}. "
            f"An export has at most {MAX_EXPORT_PIXELS // 10**6} megapixels and {MAX_EXPORT_SIDE:,} pixels a side.",
            ("scale",),
        )
    return max(1, round(width * scale)), max(1, round(height * scale))


def rasterize(svg: str, kind: RasterFormat, scale: float = 1.0, max_bytes: int | None = None) -> bytes:
    """The best file that is within `max_bytes`. Quality gives way, never size: ad networks want exact dimensions."""
    image = _render(svg, scaled_size(*design_size(svg), scale))
    smallest = b""
    for smallest in _pngs(image) if kind == "PNG" else _jpegs(image, max_bytes):
        if max_bytes is None or len(smallest) <= max_bytes:
            return smallest
    raise InvalidError(
        f"At {image.width} × {image.height} pixels the smallest {kind} takes {len(smallest):,} bytes, more than the "
        f"{max_bytes:,} allowed. Allow more bytes, lower the scale{', or ask for JPEG' if kind == 'PNG' else ''}.",
        ("max_bytes",),
    )


def with_root_attributes(svg: str, **attributes: object) -> str:
    root, end, rest = svg.partition(">")
    for name, value in attributes.items():
        root = re.sub(rf'\s{name}="[^"]*"', "", root) + f' {name}="{value}"'
    return root + end + rest


def _without_frame_clip(svg: str) -> str:
    """A picture ends at its edges anyway, and clipping the backdrop to them takes as long as drawing everything."""
    width, height = design_size(svg)
    frame = re.search(
        rf'<clipPath id="(\w+)"><rect x="0" y="0" width="{width:g}" height="{height:g}"/></clipPath>', svg
    )
    return svg.replace(f'</defs><g clip-path="url(#{frame[1]})">', "</defs><g>", 1) if frame else svg


def _render(svg: str, size: tuple[int, int]) -> Image.Image:
    # Stretched by the fraction of a pixel that rounding leaves, so that no edge is half covered.
    sized = with_root_attributes(_without_frame_clip(svg), width=size[0], height=size[1], preserveAspectRatio="none")
    png = resvg_py.svg_to_bytes(svg_string=sized, background="#ffffff", dpi=96, skip_system_fonts=True)
    return Image.open(BytesIO(png)).convert("RGB")


def _pngs(image: Image.Image) -> Iterator[bytes]:
    yield encode(image, "PNG")
    for colors in (256, 128, 64):
        # Median cut would spend the palette on the ground and lose small accents. K-means stops once few pixels move.
        reduced = image.quantize(colors, Image.Quantize.MAXCOVERAGE, kmeans=image.width * image.height // 20)
        yield encode(reduced, "PNG", optimize=True)


def _jpegs(image: Image.Image, max_bytes: int | None) -> Iterator[bytes]:
    def at(quality: int) -> bytes:
        subsampling = "4:4:4" if quality >= _FULL_CHROMA_QUALITY else "4:2:0"
        return encode(image, "JPEG", quality=quality, subsampling=subsampling, optimize=True)

    yield at(_BEST_QUALITY)
    low, high = _WORST_QUALITY, _BEST_QUALITY - 1
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if len(at(middle)) <= (max_bytes or 0) else (low, middle - 1)
    yield at(low)
