"""Which of the package's files the website serves to Python in the page."""

from importlib import import_module

from .._paths import PACKAGE

#: Folders and modules that are of no use without Jupyter, a terminal or the site's builder.
LEFT_OUT = frozenset(
    {
        "_course",
        "assignments",
        "cli",
        "notebooks",
        "report",
        "site",
        "training",
        "widgets",
    }
)
#: The modules of `pretraining` that work with NumPy alone. The rest are the command's.
_PRETRAINING = frozenset(
    {"__init__", "cutter", "dice", "quiz", "small", "stories", "sweep", "windows"}
)
#: Data that a cell reads, and that is small enough to go with the source.
SMALL = (
    "pretraining/recorded/scaling.json",
    "pretraining/shipped/config.json",
    "pretraining/shipped/tokenizer.json",
    "translation/shipped/tatoeba.json",
)
#: Data that a cell reads, and that is fetched only once a run has stopped for the lack of it.
LARGE = (
    "paragraphs/prose.json",
    "paragraphs/vectors.npz",
    "pretraining/shipped/model.safetensors",
    "translation/shipped/translator.safetensors",
)


def is_left_out(top: str, within: str = "__init__", *_deeper: str) -> bool:
    """Given the parts of a module's name within the package."""
    return top in LEFT_OUT or (top == "pretraining" and within not in _PRETRAINING)


def modules() -> list[str]:
    """The source and the words, as paths within the package. All are fetched at the start."""
    paths = (x.relative_to(PACKAGE) for end in ("py", "toml") for x in PACKAGE.rglob(f"*.{end}"))
    kept = (x.as_posix() for x in paths if not is_left_out(*x.with_suffix("").parts))
    return sorted([*kept, *SMALL])


def data() -> list[str]:
    """What labs and cells read, as paths within the package. Each is fetched when it is needed."""
    topics = (path.parent.name for path in PACKAGE.glob("exercises/*/lab.py"))
    labs = (import_module(f"..exercises.{topic}.lab", __package__) for topic in topics)
    return sorted({*LARGE, *(path for lab in labs for path in getattr(lab, "FILES", ()))})


def to_fetch(error: BaseException) -> str | None:
    """The file of `LARGE`, if any, whose absence is the cause of `error`."""
    cause = error if isinstance(error, FileNotFoundError) else error.__context__
    missing = str(cause.filename) if isinstance(cause, FileNotFoundError) else None
    return next((name for name in LARGE if str(PACKAGE / name) == missing), None)
