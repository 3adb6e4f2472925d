"""A bar chart of speed-ups, as SVG."""

from __future__ import annotations

from html import escape

LABEL_WIDTH, BAR_WIDTH, ROW_HEIGHT = 150, 400, 22


def draw(groups: dict[str, dict[str, float]]) -> str:
    """Each group has a title and its own scale. A dashed line marks the peer's speed."""
    parts = []
    y = 0
    for title, ratios in groups.items():
        y += ROW_HEIGHT + 6
        parts.append(f'<text x="8" y="{y - 8}" font-weight="bold">{escape(title)}</text>')
        unit = BAR_WIDTH / max(1, *ratios.values())
        top = y
        for name, ratio in ratios.items():
            width = round(ratio * unit)
            parts += [
                f'<text x="{LABEL_WIDTH - 8}" y="{y + 14}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{LABEL_WIDTH}" y="{y + 2}" width="{width}" height="16" fill="#3b7dd8"/>',
                f'<text x="{LABEL_WIDTH + width + 6}" y="{y + 14}">{ratio:.1f}x</text>',
            ]
            y += ROW_HEIGHT
        parts.append(f'<path d="M{LABEL_WIDTH + round(unit)} {top}V{y}" stroke="black"'
                     ' stroke-dasharray="3"/>')
    size = f'width="{LABEL_WIDTH + BAR_WIDTH + 70}" height="{y + 8}"'
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        f'<rect {size} fill="white"/>', *parts, "</svg>", ""])
