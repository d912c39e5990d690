"""What a lab's picture and controls are made of. It is all plain data, and draws nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from numpy.typing import NDArray

Numbers = Sequence[float] | NDArray[Any]
#: What a colour means, as in widgets/styles/1-colours.css.
Colour = Literal[
    "ink", "faint", "rule", "query", "key", "value", "weight", "position", "arrow", "ruler"
]
Stroke = Literal["solid", "thin", "dashed", "dotted"]
Size = Literal["small", "large"]


@dataclass(frozen=True)
class Line:
    """A line through some points, which may have `dots`. A `label` puts it in the legend."""

    x: Numbers
    y: Numbers
    colour: Colour
    stroke: Stroke = "solid"
    _: KW_ONLY
    dots: Size | None = None
    label: str = ""


@dataclass(frozen=True)
class Dots:
    x: Numbers
    y: Numbers
    colour: Colour
    size: Size = "small"
    _: KW_ONLY
    label: str = ""


@dataclass(frozen=True)
class Bars:
    """Bars that stand at 0, 1, 2… or lie `across`, from the top down. `notes` go at their ends."""

    values: Numbers
    colour: Colour
    _: KW_ONLY
    across: bool = False
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class HeatMap:
    """A table, shaded from 0 to `reach` in one colour, or from −`reach` if that is "signed"."""

    table: NDArray[Any]
    colour: Colour | Literal["signed"]
    reach: float = 1
    _: KW_ONLY
    #: The number of the top row, and of the left column.
    first: int = 0
    square: bool = False
    #: Whether a scale beside it says which shade is which number.
    scale: bool = True


@dataclass(frozen=True)
class Note:
    """Text that starts at a point."""

    x: float
    y: float
    text: str


Mark = Line | Dots | Bars | HeatMap | Note


@dataclass(frozen=True)
class Axis:
    """Ends and ticks that are not given are made to fit the marks."""

    label: str = ""
    low: float | None = None
    high: float | None = None
    _: KW_ONLY
    log: bool = False
    ticks: Sequence[float] = ()
    #: Words in place of 0, 1, 2… They are set smaller if the axis may get `crowded`.
    names: Sequence[str] = ()
    crowded: bool = False


@dataclass(frozen=True)
class Plot:
    """A panel with axes. Later marks cover earlier ones."""

    marks: Sequence[Mark]
    x: Axis
    y: Axis
    title: str = ""
    _: KW_ONLY
    subtitle: str = ""
    #: Where the marks leave room for their labels.
    legend: Literal["anywhere", "top", "along the top", "along the bottom"] = "anywhere"


@dataclass(frozen=True)
class Listing:
    """A panel of up to eight lines of text.

    Alone in a picture, it may instead have five passages: a heading, a line break, and up to 200
    characters each.
    """

    lines: Sequence[str]
    title: str = ""


@dataclass(frozen=True)
class Picture:
    """Panels side by side, with `widths` in that proportion, over a `remark`."""

    panels: Sequence[Plot | Listing]
    _: KW_ONLY
    widths: Sequence[float] | None = None
    remark: str = ""


@dataclass(frozen=True)
class Slider:
    """It gives whole numbers if `step` is an int."""

    value: float
    low: float
    high: float
    step: float = 1


@dataclass(frozen=True)
class Stops:
    """A slider that moves among some `options` alone."""

    value: float
    options: Sequence[float]


@dataclass(frozen=True)
class Switch:
    value: bool


@dataclass(frozen=True)
class Text:
    value: str


@dataclass(frozen=True)
class Menu:
    """One of some texts."""

    value: str
    options: Sequence[str]

    def labels(self, name: str, words: Mapping[str, str]) -> list[str]:
        """Option `n` is shown as the lab's word `name-n`, or else as it is."""
        return [words.get(f"{name}-{n}", option) for n, option in enumerate(self.options)]


#: Each one's `value` is the one that the lab opens on.
Control = Slider | Stops | Switch | Text | Menu
