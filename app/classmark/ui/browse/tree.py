"""The scheme's tree, with the number of cases under each class."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeView

from classmark.ui import theme
from classmark.ui.widgets import plain_tip
from classmark.ui.widgets.tables import NO_INDEX, Index
from classmark.workflows.library.browsing import Node

Role = Qt.ItemDataRole


class _Nodes(QAbstractItemModel):
    """An index's id is its node's position in `nodes`. A node with no id stands for all cases."""

    def __init__(self) -> None:
        super().__init__()
        self.set_nodes(())

    def set_nodes(self, nodes: Sequence[Node]) -> None:
        self.beginResetModel()
        self.nodes = nodes
        self._positions = {node.class_id: position for position, node in enumerate(nodes)}
        self._children: defaultdict[str, list[int]] = defaultdict(list)
        self._rows = []
        for position, node in enumerate(nodes):
            self._rows.append(len(self._children[node.parent]))
            self._children[node.parent].append(position)
        self.endResetModel()

    def index_of(self, class_id: str) -> QModelIndex:
        position = self._positions.get(class_id)
        return NO_INDEX if position is None else self.createIndex(self._rows[position], 0, position)

    def class_at(self, index: Index) -> str:
        return self.nodes[index.internalId()].class_id if index.isValid() else ""

    def _under(self, parent: Index) -> Sequence[int]:
        if parent.isValid() and (parent.column() or not self.class_at(parent)):
            return ()
        return self._children.get(self.class_at(parent), ())

    def index(self, row: int, column: int, parent: Index = NO_INDEX) -> QModelIndex:
        under = self._under(parent)
        return self.createIndex(row, column, under[row]) if 0 <= row < len(under) else NO_INDEX

    def parent(self, child: Index = NO_INDEX) -> Any:
        above = self.nodes[child.internalId()].parent if child.isValid() else ""
        return self.index_of(above) if above else NO_INDEX

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return len(self._under(parent))

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return 2

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole and index.column():
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        node = self.nodes[index.internalId()]
        words = (node.class_id, self.tr("(cancelled)") if node.cancelled else "", node.caption)
        name = "  ".join(dict.fromkeys(filter(None, words)))
        if role == Role.ToolTipRole:
            return plain_tip(name)
        return name if not index.column() else f"{node.total:,}" if node.total else ""


class SchemeTree(QTreeView):
    # The user has moved to another class, or with "" to all cases.
    moved = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.nodes = _Nodes()
        self.setModel(self.nodes)
        self.setAccessibleName(self.tr("Classes, with their numbers of cases"))
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._open: set[str] = set()
        self.expanded.connect(lambda index: self._open.add(self.nodes.class_at(index)))
        self.collapsed.connect(lambda index: self._open.discard(self.nodes.class_at(index)))
        self.selectionModel().currentRowChanged.connect(
            lambda index: self.moved.emit(self.nodes.class_at(index))
        )

    def show_nodes(self, nodes: Sequence[Node]) -> None:
        """What was unfolded stays so."""
        scrolled, most = self.verticalScrollBar().value(), max((node.total for node in nodes), default=0)
        self.nodes.set_nodes(nodes)
        self.setColumnWidth(1, theme.metrics().horizontalAdvance(f"{most:,}") + 16)
        for class_id in list(self._open):
            self.expand(self.nodes.index_of(class_id))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def go_to(self, class_id: str) -> None:
        index = self.nodes.index_of(class_id)
        seen = self.viewport().rect().intersects(self.visualRect(index))
        with QSignalBlocker(self):
            self.setCurrentIndex(index)
        if not seen:
            self.scrollTo(index, QTreeView.ScrollHint.PositionAtCenter)
