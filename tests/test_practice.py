"""The schedule, the day's plan, a test's questions and the home page's ladder, under Node."""

import json
import random
import re
import shutil
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import fsrs
import pytest
import torch
from torch.nn import functional

from transformer_math._chapters import parts
from transformer_math.exercises.registry import EXERCISES
from transformer_math.site.equations import cited
from transformer_math.site.placement import ANSWERS, placement
from transformer_math.site.practice import listed
from transformer_math.site.runtime.preparing import SCHEDULER, prepare
from transformer_math.site.runtime.programs import find_node, run
from transformer_math.widgets.live import SCRIPTS
from transformer_math.words import LANGUAGES, speaking

PURE = ["days", "questions", "schedule", "daily", "choosing", "marking", "papers", "stored"]
MODULES = ["exercise/record", "exercise/merging", "progress/importing", "practice/ladder"]
MODULES += [f"practice/{name}" for name in PURE]
PRELUDE = f"""
import {{ readFileSync }} from "fs";
import "./{SCHEDULER}";
globalThis.addEventListener = () => {{}};
for (const name of {MODULES}) Object.assign(globalThis, await import(`./${{name}}.js`));
const fsrs = new bookFsrs(SETTINGS);
const {{ book, given }} = JSON.parse(readFileSync(0, "utf8"));
/** A record of these attempts, each an [id, attempt], noted one by one. */
const holding = (all) => all.reduce((record, [id, x]) => noted(record, id, x), blank());
const cardOf = (attempts, now, id = "vectors.cosine-by-hand") =>
    cards(fsrs, holding(attempts.map((x) => [id, x])), book, Date.parse(now))[0] ?? null;
"""
NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
FIRST_DAY = (NOON - datetime(1970, 1, 1, tzinfo=UTC)).days
BOOK = listed()
BY_ID = {question["id"]: question for question in BOOK}


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """Gives what the body of a function returns. It has every module's exports, and `given`."""
    folder = tmp_path_factory.mktemp("scripts")
    for name in ("exercise", "kit", "maths", "practice", "progress"):
        shutil.copytree(SCRIPTS / name, folder / name)
    shutil.copy(prepare() / SCHEDULER, folder)
    (folder / "package.json").write_text('{"type": "module"}')
    found = find_node()

    def call(body, given=None, zone="UTC"):
        program = f"{PRELUDE}console.log(JSON.stringify((() => {{ {body} }})()));"
        (folder / "main.js").write_text(program, encoding="utf-8")
        sent = json.dumps({"book": BOOK, "given": given}).encode()
        env = {**found.env, "TZ": zone}
        return json.loads(run(found.node, "main.js", cwd=folder, env=env, given=sent))

    return call


def time(days=0, minutes=0):
    return f"{NOON + timedelta(days, minutes=minutes):%Y-%m-%dT%H:%M:%S}.000Z"


def attempt(days, right=True, minutes=0, **more):
    verdict = "right" if right else "wrong"
    return {"at": time(days, minutes), "kind": "box", "verdict": verdict, "mistakes": []} | more


def reviewed(days, right=True, minutes=0, **more):
    return attempt(days, right, minutes, **{"answer": "1", "seed": 0, "in": "review"} | more)


def test_the_schedule_is_that_of_the_python_fsrs(node):
    peer = fsrs.Scheduler(
        desired_retention=0.85,
        learning_steps=(),
        relearning_steps=(),
        maximum_interval=365,
        enable_fuzzing=False,
    )
    draw, histories, wanted = random.Random(0), [], []
    for _ in range(200):
        card, day, history = fsrs.Card(card_id=0), 0, []
        for _ in range(draw.randint(1, 14)):
            day += draw.choice([1, 2, 5, 20, 90])
            rating = fsrs.Rating(draw.choices([1, 2, 3], [1, 1, 3])[0])
            card, _ = peer.review_card(card, rating, NOON + timedelta(day))
            history.append(reviewed(day, rating > 1, hinted=rating == 2))
            # Neither putting a miss right nor a whole evening of drill adds to that day.
            history += [reviewed(day, minutes=1 + n) for n in range(draw.choice([1, 1, 25]))]
        histories.append([history, time(day + 3)])
        recall = peer.get_card_retrievability(card, NOON + timedelta(day + 3))
        wanted.append((card, recall))
    got = node("return given.map((each) => cardOf(...each))", histories)
    for ours, (card, recall) in zip(got, wanted, strict=True):
        memory = {"stability": card.stability, "difficulty": card.difficulty}
        assert ours["memory"] == pytest.approx(memory, rel=1e-5)
        assert ours["recall"] == pytest.approx(recall, rel=1e-5)
        assert ours["due"] == FIRST_DAY + (card.due - NOON).days


@pytest.mark.parametrize(
    ("zone", "evening", "night", "morning"),
    [
        ("Asia/Seoul", "03-02T14:55", "03-02T18:55", "03-02T19:05"),
        ("Asia/Kolkata", "03-02T18:25", "03-02T22:25", "03-02T22:35"),
        ("America/New_York", "03-08T04:55", "03-08T07:55", "03-08T08:05"),  # a night of 23 hours
        ("America/New_York", "11-01T03:55", "11-01T08:55", "11-01T09:05"),  # and one of 25
    ],
)
def test_a_day_turns_at_four_in_the_morning_where_the_reader_is(
    node, zone, evening, night, morning
):
    times = [f"2026-{each}Z" for each in (evening, night, morning)]
    days = node("return given.map((at) => dayOf(Date.parse(at)))", times, zone)
    assert days == [days[0], days[0], days[0] + 1]


def test_what_counts_as_met_and_as_due(node):
    code, old = "vectors.cosine", {"kind": "box", "verdict": "right", "mistakes": ["x"]}
    draft, slip = attempt(0, False, kind="code"), attempt(0, False, kind="code", mistakes=["x"])
    passed = attempt(0, minutes=9, kind="code")
    cases = {
        "untried": [[], time()],
        "right": [[attempt(0)], time()],
        "hinted": [[reviewed(0, hinted=True)], time()],
        "missed": [[attempt(0, False)], time()],
        "mended": [[attempt(0, False), attempt(0, minutes=1)], time()],
        "missed in a test": [[attempt(0), reviewed(0, False, 5, **{"in": "test"})], time(0, 9)],
        "version 1": [[old], time()],
        "clock was a year ahead": [[attempt(365)], time()],
        "and is reviewed": [[attempt(365, False), reviewed(0)], time()],
        "clock put back a night": [[attempt(0, minutes=20 * 60)], time()],
        "code not passed": [[draft, slip], time(), code],
        "code after a draft": [[draft, passed], time(0, 10), code],
        "code after a slip": [[slip, passed], time(0, 10), code],
    }
    cards = node("return given.map((each) => cardOf(...each))", list(cases.values()))
    found = [card and (card["due"] - FIRST_DAY, card["missed"]) for card in cards]
    assert dict(zip(cases, found, strict=True)) == {
        "untried": None,
        "right": (4, False),
        "hinted": (2, False),
        "missed": (0, "lately"),
        "mended": (1, "lately"),
        "missed in a test": (0, "lately"),
        "version 1": (0, "once"),
        "clock was a year ahead": (0, False),
        "and is reviewed": (4, "once"),
        "clock put back a night": (4, False),
        "code not passed": None,
        "code after a draft": (4, False),
        "code after a slip": (1, "lately"),
    }


def test_two_devices_give_one_schedule_and_practice_leaves_the_chapter_alone(node):
    draw, id = random.Random(1), "vectors.which-space"
    history = [attempt(0, False, answer="own")]
    history += [reviewed(n // 6, draw.random() < 0.8, n) for n in range(6, 120)]
    shares = [[], []]
    for each in history:
        draw.choice(shares).append([id, each])
    program = """const [id, shares, whole, now] = given, [a, b] = shares.map(holding);
        const unpruned = { ...blank(), exercises: { [id]: { attempts: whole } } };
        return [unpruned, reconciled(a, b), imported(b, a)].map((record) => [
            cards(fsrs, record, book, Date.parse(now)),
            standing(record, id), recalled(record, id).answer, attemptsAt(record, id).length]);"""
    whole, *merged = node(program, [id, shares, history, time(30)])
    for each in merged:
        assert each[:3] == [whole[0], "wrong", "own"] and each[3] < len(history) / 2


#: Answers today's review to its end, wrongly where `misses` says, and with the clock going back.
A_DAY = """const [all, now, misses] = given;
    let record = holding(all), time = Date.parse(now);
    const today = () => plan(cards(fsrs, record, book, time), time), first = today(), asked = [];
    for (let card; (card = today().queue[0]) && asked.length < 99; time -= 1000) {
        const { id } = card.question, verdict = misses.includes(asked.length) ? "wrong" : "right";
        record = answered(record, id, { verdict }, { in: "review", seed: 0 }, time);
        asked.push(id);
    }
    const ids = (some) => some.map(({ question }) => question.id);
    return { planned: ids(first.queue), asked, seconds: timeFor(first.queue), end: today() };"""


def test_a_backlog_is_still_ten_minutes_with_mistakes_first_and_chapters_mixed(node):
    mistakes = ["probability.spam", "attention.score-shape", "attention.mix"]
    met = [[id, attempt(0, id not in mistakes)] for id in BY_ID]
    day = node(A_DAY, [met, time(60), []])
    assert day["asked"] == day["planned"] and sorted(day["asked"][:3]) == sorted(mistakes)
    assert 460 <= day["seconds"] <= 620
    assert all(BY_ID[a]["chapter"] != BY_ID[b]["chapter"] for a, b in pairwise(day["asked"][2:]))
    assert len(day["end"]["left"]) == len(BOOK) - len(day["asked"])


def test_a_miss_gets_one_more_try_at_the_end_and_then_waits_for_tomorrow(node):
    met = [[question["id"], attempt(0)] for question in BOOK[:4]]
    day = node(A_DAY, [met, time(4), [0, 2, 5]])
    assert day["asked"][:4] == day["planned"]
    assert sorted(day["asked"][4:]) == sorted(day["planned"][::2])
    assert day["end"]["next"]["day"] == FIRST_DAY + 5
    assert node(A_DAY, [met, time(3), []])["end"]["next"] == {"day": FIRST_DAY + 4, "count": 4}


@pytest.mark.parametrize("has_coded", [False, True])
def test_a_parts_test_covers_its_chapters_in_the_time_and_changes(node, has_coded):
    passed = [[x["id"], attempt(0, kind="code")] for x in BOOK if has_coded and x["kind"] == "code"]
    program = """let state = 1;
        const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
        return given[1].map((questions) => {
            let ids = [];
            return Array.from({ length: 20 }, () => {
                const paper = chosen(holding(given[0]), questions, ids, random);
                return [(ids = paper.map(({ id }) => id)), seconds(...paper) / 60];
            });
        });"""
    for part, papers in zip(
        parts(), node(program, [passed, [listed(x.number) for x in parts()]]), strict=True
    ):
        for ids, minutes in papers:
            chapters, kinds = ([BY_ID[id][key] for id in ids] for key in ("chapter", "kind"))
            assert len(set(ids)) == len(ids) and 17 <= minutes <= 25
            assert all(chapters.count(chapter.number) >= 3 for chapter in part.chapters)
            assert kinds.count("claim") <= len(ids) / 3 and (has_coded or "code" not in kinds)
        assert all(set(a[0]) != set(b[0]) for a, b in pairwise(papers))


def test_a_doubt_about_an_answer_is_the_same_whatever_the_answer_is(node):
    typed = ["0.707", "0.71", "0.708", "70.7", "1/√2", "3 m", "0.5", "x"]
    program = """return [Math.SQRT1_2, 0.5].map((answer) => given.map((typed) => {
        const data = { kind: "number", answer, decimals: 3, values: {} };
        return [doubtAbout(data, typed) ?? "", markOf(data, { answer: typed })];
    }));"""
    (doubts, marks), (same, _) = (zip(*rows, strict=True) for rows in node(program, typed))
    assert doubts == same == ("", "short", "", "short", "", "unit", "short", "unreadable")
    assert marks == ("right", *["unclear"] * 3, "right", "unclear", "wrong", "unclear")


def test_a_stored_test_that_is_damaged_is_passed_over_and_a_stale_copy_does_not_return(node):
    good = {"id": "vectors.cosine-by-hand", "seed": 0, "answer": "1"}
    bad = [None, 5, good | {"id": "a.b"}, good | {"seed": 101}, good | {"answer": 1}]
    paper = {"version": 1, "at": time(9), "place": "length", "questions": [*bad, good, good]}
    program = """const part = { part: 1, questions: book }, [stored, now] = given;
        const records = stored.map((paper) => ({ ...blank(), "test-1-open": paper }));
        const dropped = edited(records[0], part, () => ({}), Date.parse(now));
        return [...records, reconciled(records[0], dropped)].map((x) => papers(x, part).open);"""
    damaged = [None, "x", paper | {"version": 2}, paper | {"questions": 1}, paper | {"at": "?"}]
    first, *rest = node(program, [[paper, *damaged], time()])
    assert first == {"at": time(9), "place": 0, "questions": [good]} and rest == [None] * 6


def test_options_are_shuffled_evenly(node):
    program = "return Array.from({ length: 2400 }, (_, n) => shuffled([...'abcd'], `${n}`).join())"
    orders = node(program)
    assert len(set(orders)) == 24 and all(60 < orders.count(x) < 140 for x in set(orders))


@pytest.mark.parametrize(
    ("answers", "start", "shaky"),
    [
        ("--", 1, []),
        ("+--", 2, []),
        ("++--", 4, []),
        ("+-+++--", 6, [2]),
        ("-+-+-", 4, [1, 2]),
        ("+" * 14, None, []),
    ],
)
def test_the_ladder_stops_where_the_reader_does(node, answers, start, shaky):
    program = """const [rungs, answers] = given, said = new Map();
        const now = () => climbed(rungs, (id) => said.get(id));
        for (const sign of answers) said.set(now().next.id, sign === "+");
        return now();"""
    end = node(program, [placement()["rungs"], answers])
    assert "next" not in end and (end.get("start"), end["shaky"]) == (start, shaky)


def test_the_home_pages_answers_are_torchs_and_none_is_an_easy_guess():
    def tensor(*entries):
        return torch.tensor(entries, dtype=torch.float64, requires_grad=True)

    logits, weight = tensor(0.7, 0.2, 0.1).log().detach().requires_grad_(), tensor(2)
    functional.cross_entropy(logits, torch.tensor(1)).backward()
    (5 * weight).backward()
    torch.optim.Adam([weight], lr=0.01).step()
    block = torch.nn.TransformerEncoderLayer(10, 1, 40)
    query, keys = torch.eye(100)[:1], torch.eye(100)[:2] * 70
    weights = functional.scaled_dot_product_attention(query, keys, torch.eye(2))[0]
    theirs = {
        "cosine": functional.cosine_similarity(tensor(3, 4), tensor(4, 3), dim=0),
        "row-times-matrix": (tensor(2, -1, 3) @ tensor([1, 4], [0, 2], [5, 3]))[1],
        "scaled-score": (weights[0] / weights[1]).log(),
        "causal-mask": torch.ones(6, 6).tril().sum(),
        "feed-forward": sum(x.numel() for name, x in block.named_parameters() if "linear" in name),
        "layer-norm": functional.layer_norm(tensor(2, 10), [2], tensor(3, 3), tensor(0.5, 0.5))[1],
        "logit-gradient": logits.grad[1],
        "adam": weight[0],
        "temperature": (tensor(0.75, 0.25).log() / 0.5).softmax(0)[0],
        "rms-norm": functional.rms_norm(tensor(1, 7), [2])[1],
    }
    ours = {name: answer for pair in ANSWERS.values() for name, answer in pair.items()}
    for name, value in theirs.items():
        assert ours[name] == pytest.approx(torch.as_tensor(value).item(), rel=1e-4), name
    assert len(set(ours.values())) == len(ours) and not {*ours.values()} & {0, 0.5, 1, 2}


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_home_pages_questions_have_none_of_the_books_private_words(code):
    with speaking(code):
        text = json.dumps(placement()["rungs"], ensure_ascii=False).lower()
    assert not [x for x in ("ruler", "dial", "hinge", "눈금자", "다이얼", "경첩") if x in text]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_equation_that_a_question_cites_is_found_and_typeset(language):
    with speaking(language):
        assert cited("$f(1.4)$, `f(1.4)` and (99.1)") == []
        texts = [x.words.get(key, "") for x in EXERCISES.values() for key in ("prompt", "hint")]
        found = [dict(cited(text)) for text in texts]
    named = [re.findall(r"(?:quations?|식) \((\d+\.\d+)\)", text) for text in texts]
    assert any(named) and all(set(n) <= f.keys() for n, f in zip(named, found, strict=True))
    markup = " ".join(html for each in found for html in each.values())
    assert re.findall(r"\\\w+|\$|<mi>&</mi>|linebreak", markup) == []
