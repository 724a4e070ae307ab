"""Laying out and painting an alignment's columns: two blocks, with the sign of their edit between."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import groupby
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from classmark.ui import theme

if TYPE_CHECKING:
    from classmark.terms.alignment import Cell, Column

_GAP = 3.0
_RADIUS = 5.0
_BEFORE_SIGN = re.compile(r" (?=[.,;:)])|(?<=\() ")
# No block is wider than this share of the view, so that its neighbours stay in sight.
_WIDEST = 0.34
_CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine


class Edit(Enum):
    PAIRED = auto()
    SAME = auto()
    ALIKE = auto()
    UNLIKE = auto()
    GAP = auto()


SIGNS = {Edit.SAME: "=", Edit.ALIKE: "≈", Edit.UNLIKE: "≠"}


class Placed(NamedTuple):
    column: Column
    area: QRectF


def edit_of(column: Column) -> Edit:
    if column.paired:
        return Edit.PAIRED
    if column.new is None or column.old is None:
        return Edit.GAP
    return Edit.SAME if not column.cost else Edit.ALIKE if column.difference <= 0.5 else Edit.UNLIKE


def block_height() -> float:
    return theme.metrics().height() + 7


def column_height() -> float:
    return 2 * block_height() + 0.75 * theme.metrics().height()


def _condensed(columns: Sequence[Column]) -> Iterator[Column]:
    """A run of blocks without partners is shown as one, so that the eye goes to those that have one."""
    for (no_new, no_old), group in groupby(columns, lambda column: (not column.new, not column.old)):
        run = list(group)
        cells = [cell for column in run for cell in (column.new, column.old) if cell]
        if len(run) == 1 or not (no_new or no_old):
            yield from run
            continue
        text = _BEFORE_SIGN.sub("", " ".join(cell.text for cell in cells))
        whole = replace(cells[0], text=text, category=f"{len(run)} blocks", classes=())
        cost = sum(column.cost for column in run)
        yield replace(run[0], new=None if no_new else whole, old=None if no_old else whole, cost=cost)


def wrapped(columns: Sequence[Column], area: QRectF) -> list[Placed]:
    """All columns, in as many lines as they need."""
    placed, x, y = [], area.left(), area.top()
    for column in _condensed(columns):
        width = _width(column, area.width())
        if x + width > area.right() and x > area.left():
            x, y = area.left(), y + column_height() + 0.8 * block_height()
        placed.append(Placed(column, QRectF(x, y, width, column_height())))
        x += width + _GAP
    return placed


def centred(columns: Sequence[Column], area: QRectF) -> list[Placed]:
    """One line with the paired terms as near its middle as the sentences allow. It may run off both ends."""
    placed, x = [], 0.0
    for column in _condensed(columns):
        placed.append(Placed(column, QRectF(x, area.top(), _width(column, area.width()), column_height())))
        x = placed[-1].area.right() + _GAP
    middle = next(one.area.center().x() for one in placed if one.column.paired)
    shift = area.left() + min(0, max(area.width() / 2 - middle, area.width() - x + _GAP))
    return [Placed(column, box.translated(shift, 0)) for column, box in placed]


def in_sight(one: Placed, width: float) -> bool:
    return one.column.paired or (one.area.left() >= 0 and one.area.right() <= width)


def paint_column(painter: QPainter, column: Column, area: QRectF) -> None:
    edit, shades = edit_of(column), theme.colors()
    fill, ink = tones(edit, column.difference)
    upper = QRectF(area.left(), area.top(), area.width(), block_height())
    lower = upper.translated(0, area.height() - block_height())
    between = QRectF(upper.bottomLeft(), lower.topRight())
    painter.setPen(Qt.PenStyle.NoPen)
    if edit is Edit.PAIRED:
        painter.setBrush(fill)
        painter.drawRoundedRect(area, _RADIUS + 2, _RADIUS + 2)
        _paint_arrow(painter, between)
    elif edit is not Edit.GAP:
        # The two blocks are one shape with a paler waist, which reads as "these belong together".
        painter.setBrush(mixed(QColor(shades.surface), fill, 0.45))
        painter.drawRoundedRect(area, _RADIUS, _RADIUS)
        painter.setPen(ink)
        painter.setFont(theme.font(0.85))
        painter.drawText(between.adjusted(0, -4, 0, 3), _CENTRE, SIGNS[edit])
    for cell, box in ((column.new, upper), (column.old, lower)):
        if cell is None:
            painter.setPen(QPen(QColor(shades.border), 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), _RADIUS, _RADIUS)
            continue
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(box, _RADIUS, _RADIUS)
        painter.setFont(_font(cell))
        painter.setPen(ink if edit in (Edit.PAIRED, Edit.GAP) else QColor(shades.text))
        room = box.width() - _padding(column) + 1
        painter.drawText(box, _CENTRE, fitted(_one_line(cell), QFontMetricsF(_font(cell)), room))


def fitted(text: str, metrics: QFontMetricsF, room: float) -> str:
    """With whole words left out before the last, which is a phrase's head."""
    *words, last = text.split() or [""]
    shorter = (" ".join([*words[:kept], "…", last]) for kept in reversed(range(len(words))))
    return next((one for one in (text, *shorter) if metrics.horizontalAdvance(one) <= room), last)


def tones(edit: Edit, difference: float) -> tuple[QColor, QColor]:
    """The fill and the ink. A replacement warms from blue to amber as it costs more."""
    shades = theme.colors()
    match edit:
        case Edit.PAIRED:
            return QColor(shades.accent), QColor(shades.on_accent)
        case Edit.SAME:
            return mixed(QColor(shades.good_soft), QColor(shades.good), 0.14), QColor(shades.good)
        case Edit.ALIKE:
            fill = mixed(QColor(shades.info_soft), QColor(shades.info), 0.3 * (0.5 - difference))
            return fill, QColor(shades.info)
        case Edit.UNLIKE:
            fill = mixed(QColor(shades.surface), QColor(shades.warning_soft), 0.2 + 0.8 * min(difference, 1))
            return fill, QColor(shades.warning)
    return mixed(QColor(shades.surface), QColor(shades.raised), 0.8), QColor(shades.muted)


def mixed(one: QColor, other: QColor, share: float) -> QColor:
    parts = ((one.redF(), other.redF()), (one.greenF(), other.greenF()), (one.blueF(), other.blueF()))
    return QColor.fromRgbF(*(mine + (theirs - mine) * share for mine, theirs in parts))


def _paint_arrow(painter: QPainter, area: QRectF) -> None:
    """The class passes up, from the precedent to the new term."""
    ink, middle = QColor(theme.colors().on_accent), area.center()
    painter.setPen(QPen(ink, 1.6, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin))
    painter.drawPolyline([middle + QPointF(-4, 2), middle + QPointF(0, -2), middle + QPointF(4, 2)])
    ink.setAlphaF(0.35)
    painter.setPen(QPen(ink, 1))
    for near, far in ((middle.x() - 9, area.left() + 6), (middle.x() + 9, area.right() - 6)):
        painter.drawLine(QPointF(near, middle.y()), QPointF(far, middle.y()))


def _font(cell: Cell) -> QFont:
    font = theme.font(bold=cell.category == "term")
    font.setItalic(cell.category == "verb" and bool(cell.classes))
    return font


def _one_line(cell: Cell) -> str:
    return " ".join(cell.text.split())


def _padding(column: Column) -> float:
    return 20 if column.paired else 11


def _width(column: Column, room: float) -> float:
    """Never too narrow for the last word of either block."""
    widest = (0.9 if column.paired else _WIDEST) * room - _padding(column)
    widths = []
    for cell in (cell for cell in (column.new, column.old) if cell):
        metrics = QFontMetricsF(_font(cell))
        widths.append(metrics.horizontalAdvance(fitted(_one_line(cell), metrics, widest)))
    return float(ceil(max(max(widths) + _padding(column), 17)))
