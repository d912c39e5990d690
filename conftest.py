"""How the tests are chosen and run. Each plugin says what it does."""

import gc
import signal

import pytest

pytest.register_assert_rewrite("tests.browser.workbench")
pytest_plugins = [f"tests.plugins.{x}" for x in ("downloads", "notebooks", "report", "topics")]
#: Handed-in notebooks are there to be marked, and nbval would run them.
collect_ignore_glob = ["tests/*.ipynb"]


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Importing torch and the peers makes a million objects, which no sweep for garbage frees."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_sessionstart():
    """A shell's background job ignores Ctrl-C, and so would every program that a test sends it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
