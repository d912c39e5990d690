"""The `transformer-math` command. Each subcommand imports only what it needs."""

import argparse
import os
import signal
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ._paths import PACKAGE, USUAL_MODEL
from ._streams import harmless, outlets
from .errors import CommandError, Stopped
from .words import LANGUAGES, speaking


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"a port is a number from 1 to 65535, not {text!r}")
    return int(text)


def _folder(text: str) -> Path:
    try:
        os.fsencode(text)
    except UnicodeError:
        raise argparse.ArgumentTypeError(
            f"this name cannot be written in the locale's encoding, {sys.getfilesystemencoding()}. "
            "Set the variable PYTHONUTF8 to 1, or choose another name"
        ) from None
    return Path(text)


def _between(low: float, high: float, kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"it must be from {low:,} to {high:,}, not {text}")
        return value

    return number


def _column(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"there is no encoding called {name!r}") from None
    return name


def _run_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--seed", type=_between(0, 2**31, int), default=0, help="(default: 0)")
    command.add_argument("--device", default="cpu", help="cuda or mps for a GPU (default: cpu)")
    existing = command.add_mutually_exclusive_group()
    existing.add_argument("--overwrite", action="store_true", help="replace the model in DIR")
    existing.add_argument("--resume", action="store_true", help="train the model in DIR further")


def _pretrain_options(pretrain: argparse.ArgumentParser) -> None:
    pretrain.add_argument(
        "texts", nargs="+", type=_folder, metavar="TEXT", help="a text file, or a folder of them"
    )
    pretrain.add_argument("--out", type=_folder, required=True, metavar="DIR", help="its folder")
    pretrain.add_argument(
        "--minutes",
        type=_between(0.01, 10_000, float),
        metavar="M",
        help="take about this long in all (default: 5, or what a stopped run had left)",
    )
    pretrain.add_argument(
        "--encoding",
        type=_encoding,
        metavar="E",
        help="that of any files that are not in Unicode, such as cp1251 (default: a guess)",
    )
    _run_options(pretrain)


def _finetune_options(finetune: argparse.ArgumentParser) -> None:
    add = finetune.add_argument
    add("chats", type=_folder, metavar="CHATS", help="JSON Lines: examples, or pairs for DPO")
    add("--out", type=_folder, required=True, metavar="DIR", help="the adapter's folder")
    add(
        "--model", metavar="M", help=f"a folder, or a name on Hugging Face (default: {USUAL_MODEL})"
    )
    add("--adapter", metavar="DIR", help="start from this adapter, and by default from its model")
    add(
        "--minutes",
        type=_between(0.01, 10_000, float),
        metavar="M",
        help="take at most about this long (default: 5, or what a stopped run had left)",
    )
    for name, low, high, about in [
        ("passes", 1, 10_000, "go through the rows so many times (default: until it has learnt)"),
        ("held-out", 0, 10**9, "rows to score and not to train on (default: up to a tenth)"),
        ("rank", 1, 1024, "of the adapter (default: 8)"),
        ("batch", 1, 10**6, "rows in a step (default: 4)"),
    ]:
        add(f"--{name}", type=_between(low, high, int), metavar="N", help=about)
    add(
        "--rate",
        type=_between(1e-9, 1, float),
        metavar="R",
        help="the learning rate (default: 0.001, or for DPO 0.0001, scaled to the model's width)",
    )
    add("--beta", type=_between(1e-4, 100, float), metavar="B", help="DPO's beta (default: 0.1)")
    add(
        "--as-chat",
        action="store_true",
        default=None,
        help="take a plain prompt and its answer as a user's and an assistant's messages",
    )
    add("--encoding", type=_encoding, metavar="E", help="if it is not Unicode (default: a guess)")
    _run_options(finetune)


def _translator_options(train: argparse.ArgumentParser, translate: argparse.ArgumentParser) -> None:
    train.add_argument(
        "pairs",
        nargs="?",
        type=_folder,
        metavar="PAIRS",
        help="Korean and English, as a table or JSON Lines (default: the built-in corpus)",
    )
    train.add_argument("--out", type=_folder, required=True, metavar="DIR", help="its folder")
    train.add_argument(
        "--minutes",
        type=_between(0.01, 10_000, float),
        metavar="M",
        help="train for at most this long (default: 3, or 1,500 steps on the built-in corpus)",
    )
    for language in ("korean", "english"):
        about = f"the {language.title()} column, by its heading or its number from 1"
        train.add_argument(f"--{language}", type=_column, metavar="COLUMN", help=about)
    _run_options(train)

    translate.add_argument(
        "text", nargs="*", metavar="TEXT", help="Korean, or a file of it (default: standard input)"
    )
    translate.add_argument(
        "--out", type=_folder, metavar="FILE", help="a new file for the English (default: print it)"
    )
    translate.add_argument(
        "--model", type=_folder, metavar="DIR", help="made by train (default: the course's own)"
    )
    translate.add_argument(
        "--beam",
        type=_between(1, 100, int),
        default=4,
        metavar="N",
        help="1 is greedy (default: 4)",
    )


def _writer_options(generate: argparse.ArgumentParser, chat: argparse.ArgumentParser) -> None:
    generate.add_argument(
        "text", nargs="*", metavar="TEXT", help="how the text begins (default: standard input)"
    )
    chat.add_argument(
        "text",
        nargs="*",
        metavar="TEXT",
        help="one message to answer, or - for all of standard input (default: a conversation)",
    )
    for command, tokens in ((generate, 200), (chat, 512)):
        command.add_argument(
            "--model",
            metavar="M",
            help=f"a folder, or a name on Hugging Face (default: the adapter's, or {USUAL_MODEL})",
        )
        command.add_argument(
            "--adapter", metavar="DIR", help="a LoRA adapter, made by finetune or by PEFT"
        )
        command.add_argument(
            "--bits",
            type=int,
            choices=(8, 4),
            help="round the weights to this many bits, to save memory and time (default: float32)",
        )
        command.add_argument(
            "--tokens",
            type=_between(1, 10**9, int),
            default=tokens,
            metavar="N",
            help="write at most this many at a time (default: %(default)s)",
        )
        command.add_argument(
            "--temperature",
            type=_between(0, 100, float),
            default=0.0,
            metavar="T",
            help="0 takes the likeliest token, and 1 draws by the model's chances (default: 0)",
        )
        command.add_argument(
            "--seed",
            type=_between(0, 2**63, int),
            metavar="S",
            help="draw the same tokens each time (default: fresh ones)",
        )
    generate.add_argument(
        "--draft",
        metavar="M",
        help="a quicker model with the same tokenizer, whose guesses the model checks",
    )
    generate.add_argument(
        "--draft-bits", type=int, choices=(8, 4), help="round the draft's weights (default: --bits)"
    )
    chat.add_argument("--system", metavar="TEXT", help="a system message (default: the model's)")


def _report_options(report: argparse.ArgumentParser) -> None:
    add = report.add_argument
    add("folder", type=_folder, metavar="FOLDER", help="a folder or a ZIP of handed-in files")
    add("--assignment", metavar="LINK", help="the link that you gave out, in quotes")
    add("--check-code", action="store_true", help="run handed-in code, confined, to check it again")
    add("--out", type=_folder, metavar="CSV", help="the page goes beside it (default: report.csv)")
    add("--site", metavar="URL", help="the website, for the page's links (default: the link's)")
    add("--language", choices=LANGUAGES, default="en", help="(default: en)")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="transformer-math", description="The Mathematics of the Transformer."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    serve = commands.add_parser("serve", help="build the website and serve it on this machine")
    build = commands.add_parser("build", help="build the website")
    lab = commands.add_parser("lab", help="open JupyterLab on your own copies of the chapters")
    refresh = commands.add_parser("refresh", help="for authors: re-run chapters, store the outputs")
    _report_options(commands.add_parser("report", help="for teachers: mark handed-in work"))
    _translator_options(
        commands.add_parser("train", help="train a Korean-to-English translator"),
        commands.add_parser("translate", help="translate Korean into English"),
    )
    _pretrain_options(commands.add_parser("pretrain", help="train a language model on your text"))
    _finetune_options(commands.add_parser("finetune", help="teach a language model by examples"))
    _writer_options(
        commands.add_parser("generate", help="have a language model continue a text"),
        commands.add_parser("chat", help="talk to a language model"),
    )

    for command in (serve, build):
        command.add_argument(
            "--out",
            type=_folder,
            default=Path("_build", "html"),
            metavar="DIR",
            help="where the website goes (default: %(default)s)",
        )
        command.add_argument(
            "--offline",
            action="store_true",
            help="fetch nothing, and leave Python out of the pages if it was never fetched",
        )
    for command in (serve, lab):
        command.add_argument("--port", type=_port, help="use this port, not the first free one")
        command.add_argument("--no-browser", action="store_true", help="only print the address")
    lab.add_argument("--language", choices=LANGUAGES, help="the edition (default: your system's)")
    refresh.add_argument("--language", choices=LANGUAGES, help="one edition (default: both)")
    lab.add_argument(
        "folder",
        nargs="?",
        type=_folder,
        default=Path("my-notebooks"),
        metavar="DIR",
        help="where your copies are kept (default: %(default)s)",
    )
    refresh.add_argument("chapter", nargs="?", default="", help="a number, or part of a name")
    return parser


def _wants_browser(options: argparse.Namespace) -> bool:
    """With no desktop, Python would start a text browser on top of our messages."""
    desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return bool(desktop) and not options.no_browser


def _given(options: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(options).items() if name != "command"}


def _use_translator(options: argparse.Namespace) -> None:
    try:
        if options.command == "train":
            from .translation.commands import train

            train(**_given(options))
        else:
            from .translation.translating import translate

            translate(options.text, options.model, options.beam, options.out)
    except ValueError as error:  # the library's way of naming what is wrong with its input
        raise CommandError(error) from None


def _use_decoder(options: argparse.Namespace) -> None:
    from .pretrained import commands, peft_files, terminal

    if options.seed is not None and not options.temperature:
        terminal.notify("--seed changes nothing unless --temperature is above 0.")
    command = commands.chat if options.command == "chat" else commands.generate
    try:
        if options.model is None:
            options.model = peft_files.base_of(options.adapter) if options.adapter else USUAL_MODEL
        command(**_given(options))
    except (ValueError, OSError, MemoryError) as error:  # it may quote a model's files
        raise CommandError(harmless(str(error)) or "the memory ran out") from None


def _run(options: argparse.Namespace) -> None:
    if options.command in ("train", "translate"):
        _use_translator(options)
    elif options.command in ("generate", "chat"):
        _use_decoder(options)
    elif options.command == "pretrain":
        since = time.monotonic()  # --minutes includes the seconds that torch takes to import
        from .pretraining.command import pretrain

        pretrain(**_given(options), since=since)
    elif options.command == "finetune":
        since = time.monotonic()
        from .finetuning.command import finetune

        finetune(**_given(options), since=since)
    elif options.command == "report":
        from .report.command import report

        with speaking(options.language):
            report(
                options.folder, options.out, options.assignment, options.check_code, options.site
            )
    elif options.command == "refresh":
        from .notebooks.refresh import refresh

        refresh(options.chapter, [options.language] if options.language else LANGUAGES)
    elif options.command == "lab":
        from .notebooks.learner import open_lab
        from .site.preview import listen

        if options.port:  # Jupyter's own complaint would be lost among its other messages
            listen(options.folder, options.port).server_close()
        open_lab(options.folder, options.port, _wants_browser(options), options.language)
    elif options.command == "build":
        from .site.build import build

        build(options.out, offline=options.offline)
    else:
        from .site.build import build
        from .site.preview import listen, serve

        with listen(options.out, options.port) as server:  # first, so a busy port fails at once
            build(options.out, offline=options.offline, preview=True)
            serve(server, _wants_browser(options))


def _restart_if_paths_are_unreadable() -> None:
    """In a locale that cannot spell our own folders, Sphinx and Jupyter fail. UTF-8 mode can."""
    try:
        f"{PACKAGE}{Path.cwd()}{''.join(sys.argv)}".encode()
    except UnicodeError:
        if sys.getfilesystemencoding() != "utf-8" and os.environ.get("PYTHONUTF8") != "1":
            command = [sys.executable, *sys.orig_argv[1:]]
            os.execve(sys.executable, command, os.environ | {"PYTHONUTF8": "1"})


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return the exit status."""
    with outlets() as out:
        try:
            options = _parser().parse_args(arguments)
            if arguments is None:
                _restart_if_paths_are_unreadable()
            _run(options)
            out.flush()
            if out.failure:
                raise CommandError(f"The output could not be written: {out.failure.strerror}.")
        except CommandError as error:
            out.flush()  # so that in a log, the error comes last
            print(f"error: {error}", file=sys.stderr)
            return 1
        except KeyboardInterrupt as stop:
            if arguments is None:  # Python takes a moment to exit, and another would interrupt that
                signal.signal(signal.SIGINT, signal.SIG_IGN)
            out.flush()
            print("\nStopped.", file=sys.stderr)
            return 128 + (stop.signal if isinstance(stop, Stopped) else signal.SIGINT)
    return 0


if __name__ == "__main__":
    sys.exit(main())
