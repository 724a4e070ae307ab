"""How each kind of widget looks. The names after `$` are the theme's colours and sizes."""

from string import Template

STYLESHEET = Template("""
QWidget { font-size: $normal; }
QMainWindow, QDialog { background: $window; }
QToolTip { color: $text; background: $surface; border: 1px solid $border; padding: 4px; }

QLabel[role="display"] { font-size: $display; font-weight: 600; }
QLabel[role="title"] { font-size: $title; font-weight: 600; }
QLabel[role="heading"] { font-size: $large; font-weight: 600; }
QLabel[role="strong"] { font-weight: 600; }
QLabel[role="section"] { color: $muted; font-weight: 600; }
QLabel[role="muted"] { color: $muted; }
QLabel[role="small"] { color: $muted; font-size: $small; }
QLabel[role="chip"], QLabel[role="key"] {
    background: $raised; border-radius: 4px; padding: 1px 6px; font-size: $small; }
QLabel[role="key"] { border: 1px solid $border; }
QLabel[role="info"], QLabel[role="good"], QLabel[role="warning"], QLabel[role="danger"] {
    border-radius: 6px; padding: 6px 8px; }
QLabel[role="info"] { color: $info; background: $info_soft; }
QLabel[role="good"] { color: $good; background: $good_soft; }
QLabel[role="warning"] { color: $warning; background: $warning_soft; }
QLabel[role="danger"] { color: $danger; background: $danger_soft; }

QFrame#panel { background: $surface; border: 1px solid $border; border-radius: 10px; }
QFrame#bar { background: $surface; border-bottom: 1px solid $border; }
QScrollArea, QScrollArea > QWidget > QWidget#scrolled { background: transparent; border: none; }
QSplitter::handle { background: transparent; }

QPushButton, QToolButton {
    color: $text; background: $surface; border: 1px solid $border; border-radius: 6px; padding: 5px 12px;
    outline: none; }
QToolButton { padding: 5px 6px; }
QPushButton[role="quiet"], QToolButton {
    background: transparent; border-color: transparent; padding: 5px 8px; }
QPushButton:hover, QToolButton:hover, QPushButton:pressed { background: $raised; }
QPushButton:checked, QToolButton:checked { color: $accent; background: $accent_soft; }
QPushButton:focus, QToolButton:focus { border-color: $accent; }
QPushButton[role="primary"] {
    color: $on_accent; background: $accent; border-color: $accent; font-weight: 600; }
QPushButton[role="primary"]:hover, QPushButton[role="primary"]:focus { border-color: $text; }
QPushButton:disabled, QToolButton:disabled { color: $muted; }
QPushButton[role="primary"]:disabled { background: $raised; border-color: $border; }
QPushButton[role="link"] { color: $accent; background: transparent; border-color: transparent; padding: 4px; }
QPushButton[role="link"]:hover, QPushButton[role="link"]:focus { border-color: $accent; }
QPushButton[role="card"] { border-radius: 10px; padding: 0; }
QPushButton[role="card"]:hover, QPushButton[role="card"]:focus {
    border-color: $accent; background: $accent_soft; }
QToolButton::menu-indicator { image: none; }
QPushButton::menu-indicator {
    image: url("$icons/style-down.svg"); width: 12px; subcontrol-position: right center; left: -4px; }

QLineEdit, QComboBox, QAbstractSpinBox, QPlainTextEdit, QTextEdit {
    color: $text; background: $surface; border: 1px solid $border; border-radius: 6px; padding: 4px 7px;
    selection-color: $on_accent; selection-background-color: $accent; placeholder-text-color: $muted; }
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus, QPlainTextEdit:focus, QTextEdit:focus {
    border-color: $accent; }
QLineEdit:disabled, QComboBox:disabled, QAbstractSpinBox:disabled { color: $muted; background: $raised; }
QLineEdit QToolButton { padding: 0; border: none; }
QFrame#panel QTextEdit[readOnly="true"] { border: none; padding: 0; background: transparent; }
QComboBox { combobox-popup: 0; }
QComboBox QLineEdit { border: none; padding: 0; }
QComboBox::drop-down { border: none; width: 20px; }
QComboBox::down-arrow, QAbstractSpinBox::down-arrow { image: url("$icons/style-down.svg"); width: 12px; }
QAbstractSpinBox::up-arrow { image: url("$icons/style-up.svg"); width: 12px; }
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { border: none; width: 20px; }

QCheckBox, QRadioButton { spacing: 7px; padding: 2px; border: 1px solid transparent; border-radius: 5px;
    outline: none; }
QCheckBox:focus, QRadioButton:focus { border-color: $accent; }
QCheckBox::indicator, QRadioButton::indicator, QAbstractItemView::indicator {
    width: 14px; height: 14px; border: 1px solid $muted; border-radius: 4px; background: $surface; }
QRadioButton::indicator { border-radius: 8px; }
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked, QRadioButton::indicator:checked {
    background: #11857e; border-color: #11857e; image: url("$icons/style-tick.svg"); }
QRadioButton::indicator:checked, QAbstractItemView::indicator:indeterminate {
    background: #11857e; image: url("$icons/style-dot.svg"); }

QAbstractItemView {
    background: $surface; border: 1px solid $border; border-radius: 6px; outline: none;
    selection-color: $text; selection-background-color: $accent_soft; gridline-color: $border; }
QAbstractItemView:focus { border-color: $accent; }
QFrame#panel QTableView, QFrame#panel QTreeView, QFrame#panel QListView { border-color: transparent; }
QFrame#panel QTableView:focus, QFrame#panel QTreeView:focus, QFrame#panel QListView:focus {
    border-color: $border; }
QFrame#panel QComboBox QListView { border-color: $border; }
QTableView::item { padding: 0 6px; border: none; }
QTreeView::item, QListView::item { padding: 3px 4px; }
QAbstractItemView::item:selected { color: $text; background: $accent_soft; }
QHeaderView { background: transparent; border: none; }
QHeaderView::section {
    color: $muted; background: transparent; border: none; border-bottom: 1px solid $border;
    padding: 4px 8px; font-weight: 600; }
QTableCornerButton::section { background: transparent; border: none; }

QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: $border; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 32px; }
QScrollBar::handle:horizontal { min-width: 32px; }
QScrollBar::handle:disabled { background: transparent; }
QScrollBar::handle:hover { background: $muted; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }

QTabWidget::pane { border: none; border-top: 1px solid $border; top: -1px; }
QTabBar { outline: none; qproperty-drawBase: 0; }
QTabBar::tab { color: $muted; padding: 7px 12px; border-bottom: 2px solid transparent; font-weight: 600; }
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $accent; border-bottom-color: $accent; }
QTabBar::tab:focus { background: $accent_soft; }
QFrame#bar QTabBar::tab { padding: 11px 12px; }

QProgressBar { background: $border; border: none; border-radius: 3px; max-height: 6px; color: transparent; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
QGroupBox { border: none; margin-top: 1.6em; font-weight: 600; }
QGroupBox::title { subcontrol-origin: margin; color: $muted; }

QMenuBar { background: $surface; }
QMenuBar::item { padding: 4px 9px; background: transparent; border-radius: 4px; }
QMenuBar::item:selected { background: $raised; }
QMenu { background: $surface; border: 1px solid $border; padding: 4px; }
QMenu::item { padding: 5px 22px 5px 12px; border-radius: 4px; }
QMenu::item:selected { background: $accent_soft; }
QMenu::item:disabled { color: $muted; }
QMenu::separator { height: 1px; background: $border; margin: 4px 8px; }
QStatusBar { color: $muted; }
QStatusBar::item { border: none; }
""")
