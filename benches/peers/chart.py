"""Draws the results as an SVG file: one panel of bars for each figure."""

import math
from html import escape

from figures import FIGURES, Figure, Results
from systems import SYSTEMS

COLUMNS = 2
MARGIN, PANEL_WIDTH, LABEL_WIDTH, BAR_WIDTH = 16, 410, 150, 180
HEAD_HEIGHT, ROW_HEIGHT, BAR_HEIGHT, GAP = 26, 20, 14, 18
INK, FAINT, OURS, THEIRS = "#1f2328", "#59636e", "#0969da", "#afb8c1"


def panel(figure: Figure, results: Results) -> list[str]:
    """Bars start at zero, on a linear scale."""
    rows = {name: figures for name, figures in results.items() if figure.key in figures}
    longest = max(figures[figure.key] for figures in rows.values()) or 1
    note = f'<tspan dx="6" font-weight="400" fill="{FAINT}">{figure.better} is better</tspan>'
    shapes = [f'<text y="14" font-weight="600">{escape(figure.title)}{note}</text>']
    for row, (name, figures) in enumerate(rows.items()):
        top, width = HEAD_HEIGHT + row * ROW_HEIGHT, BAR_WIDTH * figures[figure.key] / longest
        baseline, colour = top + BAR_HEIGHT - 2, OURS if name == "memvouch" else THEIRS
        shapes += [
            f'<text y="{baseline}">{escape(SYSTEMS[name].title)}</text>',
            f'<rect x="{LABEL_WIDTH}" y="{top}" width="{max(width, 1):.1f}" '
            f'height="{BAR_HEIGHT}" fill="{colour}"/>',
            f'<text x="{LABEL_WIDTH + width + 6:.1f}" y="{baseline}">{figure.show(figures)}</text>',
        ]
    return shapes


def draw(results: Results) -> str:
    shown = [f for f in FIGURES if any(f.key in figures for figures in results.values())]
    panel_height = HEAD_HEIGHT + len(results) * ROW_HEIGHT + GAP
    rows = math.ceil(len(shown) / COLUMNS)
    width, height = 2 * MARGIN + COLUMNS * PANEL_WIDTH, 2 * MARGIN + rows * panel_height - GAP
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="system-ui, sans-serif" '
        f'font-size="13" fill="{INK}">',
        "<title>Memvouch beside its peers</title>",
        f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>',
    ]
    for place, figure in enumerate(shown):
        column, row = divmod(place, rows)
        x, y = MARGIN + column * PANEL_WIDTH, MARGIN + row * panel_height
        lines += [f'<g transform="translate({x} {y})">', *panel(figure, results), "</g>"]
    return "\n".join([*lines, "</svg>\n"])
