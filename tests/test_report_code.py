"""`report --check-code`, with the real Deno and Pyodide."""

import json
import math
import re
import socket
import threading
import time
from dataclasses import replace

import pytest

from tests.handing_in import hand_in, link_to, progress, saved, tried
from transformer_math._chapters import notebook_of
from transformer_math.assignments import Assignment
from transformer_math.errors import CommandError
from transformer_math.exercises.kinds import Code
from transformer_math.exercises.registry import EXERCISES, find
from transformer_math.report import hand_ins
from transformer_math.report.code import checking, confined, supplies
from transformer_math.report.code.confined import Confined, Ended
from transformer_math.report.code.questions import LONGEST, TooLong, _until, questions
from transformer_math.report.table import label

SOFTMAX, ATTEND, MASK = (find(f"attention.{x}") for x in ("softmax", "attend", "causal_mask"))
NO_SCALE = next(slip for slip in ATTEND.slips if slip.name == "no-scale")


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source, "outputs": []} for source in sources]
    return saved({"cells": cells})


def asked(content, exercise):
    return questions(hand_ins.read(content, for_code=True), exercise, None, math.inf)


@pytest.fixture(scope="module")
def given():
    return supplies.supplies()


@pytest.fixture
def outside(tmp_path):
    """A file, and a server on this machine. Confined code must reach neither."""
    (secret := tmp_path / "secret.json").write_text('"private"')
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield secret, server.getsockname()[1]
        with pytest.raises(BlockingIOError):
            server.accept()
        with socket.create_connection(server.getsockname()):  # whereas this test can
            server.settimeout(5)
            server.accept()[0].close()
    assert secret.read_text() == '"private"'


def test_a_class(report, outside, monkeypatch):
    """Three processes: for what Ana and Ben share, for the rest of Ben's, and for Cho's."""
    secret, port = outside
    started, start = [], Confined.start
    monkeypatch.setattr(Confined, "start", lambda self: started.append(start(self)))
    ids = [SOFTMAX.id, MASK.id, ATTEND.id, "attention.split_heads"]
    assignment = Assignment.from_link(link := link_to(ids))
    probing = f"""
import socket
for way in [
    lambda: open({str(secret)!r}).read(),
    lambda: open({str(secret)!r}, "w"),
    lambda: socket.create_connection(("127.0.0.1", {port}), 1).sendall(b"a"),
    lambda: __import__("js").fetch("http://127.0.0.1:{port}"),
    lambda: bytearray(600 * 2**20),
]:
    try:
        way()
    except Exception:
        continue
    raise RuntimeError("it got out")
"""
    shared = {SOFTMAX.id: SOFTMAX.shown(), ATTEND.id: ATTEND.shown(NO_SCALE)}
    all_right = {id: [tried()] for id in ids}
    cho = notebook(
        "%matplotlib inline\nimport numpy as np, torch\nimport pandas",
        "SHIFT = 1\nprint(undefined)\nwhile True: unused = 1",
        f'def mine(x):\n    return helper(x + SHIFT)\nprint(mine(y))\ncheck("{SOFTMAX.id}", mine)',
        SOFTMAX.shown().replace("softmax", "helper"),
        f'def {MASK.signature}:\n    return torch.ones(2)\ncheck("{MASK.id}", causal_mask)',
        f'def {ATTEND.signature}\ncheck("{ATTEND.id}", attend)',
        f'{find(ids[3]).stub}\ncheck("{ids[3]}", split_heads)',
    )
    files = {
        "ana.json": hand_in("Ana", all_right, shared | {ids[3]: "#" * (LONGEST + 1)}, assignment),
        "ben.json": hand_in(
            "Ben", {}, shared | {ids[3]: probing + find(ids[3]).shown()}, assignment
        ),
        "cho.ipynb": cho,
    }
    status, rows, said = report(files, "--assignment", link, "--check-code")
    assert (status, said.err) == (0, "")
    assert {
        name: [row["right"], *(row[label(id)] for id in ids)] for name, row in rows.items()
    } == {
        "Ana": ["1", "right", "not checked: no code", "wrong: no-scale", "not checked: too long"],
        "Ben": ["2", "right", "", "wrong: no-scale", "right"],
        "cho": ["1", "right", "not checked: needs Jupyter", "wrong", ""],
    }
    assert "attend: stored as right, but the code that was handed in does not pass" in said.out
    assert len(started) == 3


def test_an_answer_shares_a_process_only_with_its_own_authors(report, monkeypatch):
    batches = []

    def note(batch, *_):
        batches.append(sorted(json.loads(x)["cells"][-1]["source"][-1] for x in batch))
        return dict.fromkeys(batch)

    monkeypatch.setattr(checking, "_one_batch", note)
    monkeypatch.setattr(checking, "supplies", lambda: None)
    ids = ["vectors.cosine", SOFTMAX.id, MASK.id, "fast.absorb"]
    code = {"ana": "1234", "ben": "1256", "cho": "7859"}
    files = {
        f"{x}.json": saved(progress({}, dict(zip(ids, y, strict=True)))) for x, y in code.items()
    }
    report(files, "--check-code")
    assert sorted(batches) == [["1", "2"], ["3", "4"], ["5"], ["6"], ["7", "8", "9"]]


def test_an_answer_that_never_ends_costs_only_itself(given, monkeypatch):
    monkeypatch.setattr(confined, "SECONDS", 0.5)
    answered = checking._answered

    def then_patiently(*arguments):
        result = answered(*arguments)
        monkeypatch.setattr(confined, "SECONDS", 60)
        return result

    monkeypatch.setattr(checking, "_answered", then_patiently)
    # An export, whose `attend` calls its own `softmax`, in the chapter's surroundings.
    work = saved(progress({}, {SOFTMAX.id: SOFTMAX.shown(), ATTEND.id: ATTEND.shown()}))
    endless = saved(progress({}, {MASK.id: "sum(range(10**15))"}))
    results = checking._one_batch(
        [*asked(endless, MASK), *asked(work, ATTEND)], given, threading.Event()
    )
    assert [result.word for result in results.values()] == ["not checked: time", "right"]


def test_deno_allows_nothing_even_without_the_workers_seal(given, outside):
    secret, port = outside
    path, url, address = map(
        json.dumps, [str(secret), secret.as_uri(), f"http://127.0.0.1:{port}/"]
    )
    worker = f"""
    const ways = {{
      read: () => Deno.readTextFile({path}),
      write: () => Deno.writeTextFile({path}, ""),
      module: () => import({url}, {{ with: {{ type: "json" }} }}),
      fetch: () => fetch({address}),
      socket: () => Deno.connect({{ hostname: "127.0.0.1", port: {port} }}),
      remote: () => import({address}),
      run: () => new Deno.Command({json.dumps(str(given.deno))}, {{ args: ["-V"] }}).output(),
      variables: () => Deno.env.get("DENO_DIR"),
      evaluate: () => eval("1"),
    }};
    const said = {{}};
    for (const name in ways)
      said[name] = await Promise.resolve().then(ways[name]).then(() => "it was allowed", String);
    postMessage({{ done: {{ reply: JSON.stringify(said), isSpent: false }} }});"""
    with Confined(replace(given, worker=worker.encode(), orders=[]), threading.Event()) as deno:
        deno.start()
        (said,) = deno.ask("")
    assert len(said) == 9
    for name, error in said.items():
        assert re.search(r"Requires \w+ access|--no-remote|disallowed", error), (name, error)


def test_memory_outside_python_is_bounded_too(given, monkeypatch):
    monkeypatch.setattr(confined, "MOST_BYTES", 200 * 10**6)
    worker = b"self.kept = new Uint8Array(3e8).fill(1); setInterval(() => {}, 1000);"
    with Confined(replace(given, worker=worker, orders=[]), threading.Event()) as deno:
        deno.start()
        with pytest.raises(Ended) as ended:
            next(deno.ask(""))
    assert ended.value.reason == "memory"


@pytest.mark.parametrize("failure", ["fetch", "missing", "broken"])
def test_code_is_never_run_unconfined(report, given, tmp_path, monkeypatch, failure):
    def offline(*_arguments, **_named):
        raise CommandError("no network")

    if failure == "fetch":
        monkeypatch.setenv("TRANSFORMER_MATH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(supplies, "pip", offline)
    else:
        spoilt = {"deno": tmp_path / "deno"} if failure == "missing" else {"worker": b"}"}
        monkeypatch.setattr(checking, "supplies", lambda: replace(given, **spoilt))
    work = {"a.json": saved(progress({}, {SOFTMAX.id: f"open({str(tmp_path / 'ran')!r}, 'w')"}))}
    status, rows, said = report(work, "--check-code")
    assert (status, rows) == (1, {}) and "leave out --check-code" in said.err
    assert report({})[0] == 0 and not (tmp_path / "ran").exists()


def test_every_answer_cell_of_the_book_is_found_and_comes_alone():
    for exercise in [x for x in EXERCISES.values() if isinstance(x, Code)][::4]:
        (question,) = asked(notebook_of(exercise.id.partition(".")[0]).read_bytes(), exercise)
        (cell,) = json.loads(question)["cells"]
        assert cell["source"].endswith(f"def {exercise.signature}:\n    raise NotImplementedError")


def test_code_that_is_slow_to_read_holds_up_nobody(report, monkeypatch):
    monkeypatch.setattr(checking, "SECONDS_TO_READ", 0.1)
    tangled = notebook("a = [a]\n" * 20_000, f'check("{SOFTMAX.id}", a)')
    rows = report({"a.ipynb": tangled}, "--check-code")[1]
    assert rows["a"][label(SOFTMAX.id)] == "not checked: too long"


def test_garbage_with_a_finaliser_cannot_swallow_the_limit_on_reading():
    class Litter:
        def __del__(self):
            pass

    deadline = time.monotonic() + 0.05
    with pytest.raises(TooLong), _until(deadline):
        while time.monotonic() < deadline + 1:
            litter = Litter()
            litter.itself = litter


def test_an_assignments_answer_cell_is_found_without_its_check():
    cell = {"cell_type": "code", "metadata": {"answers": SOFTMAX.id}, "source": SOFTMAX.shown()}
    (question,) = asked(saved({"cells": [cell]}), SOFTMAX)
    assert "np.exp" in question


def test_a_notebook_with_no_outputs_says_what_it_needs(report):
    said = report({"a.ipynb": notebook(f'check("{SOFTMAX.id}", softmax)')})[2]
    assert "only --check-code can mark it" in said.err
