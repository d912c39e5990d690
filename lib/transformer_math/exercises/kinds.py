"""The four kinds of exercise. Their words are in the catalogue, under the same id."""

import inspect
import io
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from ..words import catalogue, language
from .filling import filled

Array = NDArray[Any]
Case = tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Exercise:
    """An id has the form "topic.name", and never changes."""

    id: str

    @property
    def folder(self) -> str:
        """Its topic's folder, as `catalogue` takes it."""
        return f"exercises/{self.id.partition('.')[0]}"

    @property
    def words(self) -> dict[str, Any]:
        return self.words_in(language())

    def words_in(self, code: str) -> dict[str, Any]:
        return catalogue(self.folder, code)[self.id.partition(".")[2]]

    @property
    def explanations(self) -> dict[str, str]:
        """What is said of each mistake that a verdict on this exercise can name."""
        return self.words.get("mistakes", {})


@dataclass(frozen=True, eq=False)
class Choice(Exercise):
    """One of the catalogue's options is right, and each of the others is a named mistake."""

    answer: str


@dataclass(frozen=True, eq=False)
class Number(Exercise):
    """A number, right when it agrees with `answer` to `decimals` places."""

    answer: float
    decimals: int
    mistakes: Mapping[str, float]
    #: An answer that is no fraction, worked out from the question, as a learner might type it.
    closed_form: str = ""
    #: What makes the question from its numbers, if there can be others: see `fresh.py`.
    recipe: Callable[..., Any] | None = None
    #: The numbers that its words show.
    fields: Mapping[str, Any] = field(default_factory=dict)

    def words_in(self, code: str) -> dict[str, Any]:
        return filled(super().words_in(code), self.fields)


@dataclass(frozen=True, eq=False)
class Claim(Exercise):
    """A tempting claim. Once the reader commits, they see `evidence` and what it prints."""

    holds: bool
    evidence: Callable[[], None]

    def printed(self) -> str:
        with redirect_stdout(io.StringIO()) as output:
            self.evidence()
        return output.getvalue().rstrip()


@dataclass(frozen=True)
class Slip:
    """A known wrong version: the solution with `right` replaced by `wrong`.

    Slips are edits so that the checker can also combine two of them. Several may share a name.
    """

    name: str
    right: str
    wrong: str


@dataclass(frozen=True)
class Edge:
    """Inputs of one unusual kind that the wording allows, such as huge scores, zeros or ties.

    `name` is the mistake of an answer that is right on the ordinary cases, and wrong on these.
    """

    name: str
    cases: Callable[[], Sequence[Case]]
    #: The size of the results. A difference that is tiny beside it is put down to rounding.
    scale: float = 1.0


@dataclass(frozen=True)
class Law:
    """Something true of every right result, such as that its rows add up to 1.

    `holds(results, *case)` is asked of finite results with the right shapes. `name` is the mistake
    of an answer that breaks it, if nothing more exact can be found.
    """

    name: str
    holds: Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Code(Exercise):
    """A function to write. It must agree with `reference`, from the library, on every case."""

    solution: Callable[..., Any]
    reference: Callable[..., Any]
    #: Ordinary inputs, on which the slips can be told apart.
    cases: Callable[[], Sequence[Case]]
    slips: Sequence[Slip]
    #: The slip shown on the website, then the others offered as explanations of it.
    spot: Sequence[str]
    #: What the function returns, by name, if it returns more than one array.
    returns: Sequence[str] = ("result",)
    edges: Sequence[Edge] = ()
    laws: Sequence[Law] = ()
    #: Where ties leave a choice: `accepts(results, *case)` is true of every right result.
    accepts: Callable[..., bool] | None = None
    #: The earlier exercises whose answers this one's is meant to call.
    builds_on: Sequence["Code"] = ()
    #: If it draws a whole number with the generator that is its last argument: `chances(*case)` is
    #: the exact chance of 0, 1, 2… Its result is then the share of each, over many calls.
    chances: Callable[..., Array] | None = None

    @property
    def explanations(self) -> dict[str, str]:
        return catalogue("exercises")["mistakes"] | super().explanations

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    @property
    def stub(self) -> str:
        """What the learner starts from."""
        return f"def {self.signature}:\n    raise NotImplementedError  # replace this line\n"

    @cached_property
    def _text(self) -> str:
        return f"def {self.signature}:\n{textwrap.indent(body(self.solution), '    ')}"

    def source(self, *slips: Slip) -> str:
        """The solution as a learner would type it, with these slips made in it."""
        text = self._text
        for slip in slips:
            text = text.replace(slip.right, slip.wrong)
        return text

    def shown(self, *slips: Slip) -> str:
        """`source`, with the library's functions named by their modules, as a notebook has them."""

        def in_full(call: re.Match[str]) -> str:
            home = getattr(self.solution.__globals__.get(call[0]), "__module__", "").split(".")
            is_ours = len(home) == 2 and call[0] not in [self.name, *self.parameters]
            return f"{home[1]}.{call[0]}" if is_ours else call[0]

        return re.sub(r"(?<![.\w])\w+(?=\()", in_full, self.source(*slips))

    def version(self, *slips: Slip) -> Callable[..., Any]:
        """`source`, compiled."""
        namespace = dict(self.solution.__globals__)
        exec(self.source(*slips), namespace)
        return namespace[self.name]


def body(function: Callable[..., Any]) -> str:
    """The source of a function below its signature."""
    return textwrap.dedent(inspect.getsource(function).split(":\n", 1)[1])
