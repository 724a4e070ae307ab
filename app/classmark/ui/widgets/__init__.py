"""The widgets that every page and dialog is built from."""

from classmark.ui.widgets.bars import JobBar, paint_confidence, percent
from classmark.ui.widgets.basics import (
    Button,
    ElidedLabel,
    Field,
    Label,
    Picture,
    SearchBox,
    column,
    combo,
    is_enter,
    plain_tip,
    row,
    shortened,
    unmarked,
)
from classmark.ui.widgets.dialogs import (
    Dialog,
    choose_files,
    choose_folder,
    choose_save_path,
    confirm,
    documents_folder,
    tell,
)
from classmark.ui.widgets.panels import EmptyState, Page, Panel, Placeholder, Splitter, scrolling
from classmark.ui.widgets.rich_text import RichText
from classmark.ui.widgets.tables import LazyTable, RowTable, TableView

__all__ = [
    "Button",
    "Dialog",
    "ElidedLabel",
    "EmptyState",
    "Field",
    "JobBar",
    "Label",
    "LazyTable",
    "Page",
    "Panel",
    "Picture",
    "Placeholder",
    "RichText",
    "RowTable",
    "SearchBox",
    "Splitter",
    "TableView",
    "choose_files",
    "choose_folder",
    "choose_save_path",
    "column",
    "combo",
    "confirm",
    "documents_folder",
    "is_enter",
    "paint_confidence",
    "percent",
    "plain_tip",
    "row",
    "scrolling",
    "shortened",
    "tell",
    "unmarked",
]
