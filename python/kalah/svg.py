"""A picture of a position, which a notebook shows by itself."""

from ._native import Position

CELL = 48


def picture(position: Position) -> str:
    """The board as SVG. MIN's bowls are below, each bowl has its number, and the mover's are lighter."""
    bowls = position.bowls
    width, height = (bowls + 2) * CELL, 3 * CELL
    shapes = [f'<rect width="{width}" height="{height}" rx="16" fill="#8a5a33"/>']
    for place, count in enumerate(position.counts):
        side = "MIN" if place <= bowls else "MAX"
        is_kalah = place % (bowls + 1) == bowls
        x = CELL * (place + 1 if side == "MIN" else 2 * bowls + 1 - place) + CELL // 2
        y = height // 2 if is_kalah else 2 * CELL if side == "MIN" else CELL
        reach = CELL - 4 if is_kalah else CELL // 2 - 4
        fill = "#fff3dc" if side == position.mover and not is_kalah and not position.is_over() else "#d9bd94"
        label_y = height - 9 if side == "MIN" else 17
        shapes += [
            f'<rect x="{x - 20}" y="{y - reach}" width="40" height="{2 * reach}" rx="20" fill="{fill}"/>',
            f'<text x="{x}" y="{y + 6}" font-size="18" fill="#221405">{count}</text>',
            f'<text x="{x}" y="{label_y}" font-size="11" fill="#fff">{side if is_kalah else place}</text>',
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" text-anchor="middle" role="img"><title>{position}</title>{"".join(shapes)}</svg>'
    )
