"""Every figure on the site, by keyboard, mouse and touch."""

import re

import pytest

from transformer_math._paths import chapters
from transformer_math.words import LANGUAGES

from .driving import (
    CHAPTERS,
    KEY_FOR,
    KEYED,
    PHONE,
    PICTURE,
    SETTINGS,
    SPILLING,
    drag,
)
from .test_links import assert_every_figure_comes_back_from_its_link_and_its_text_stays_text
from .test_working import FIGURES, assert_printed_arithmetic_is_true_for_random_settings

# Uses the controls at random, favouring the ends of ranges. Returns each state that it reached.
# An arrow key is held down, which takes dozens of redraws. So `walks` keeps where that led from
# each setting, and the same walk is not made twice.
MONKEY = f"""async (root, walks) => {{
    let seed = 7;
    const pick = (xs) => xs[(seed = (seed * 48271) % 2147483647) % xs.length];
    const settings = () => JSON.stringify(({SETTINGS})(root));
    const [states, inspected] = [[], new Set()];
    const hasSeenFew = () => new Set(states.map((state) => JSON.stringify(state))).size <= 5;
    for (let turn = 0; turn < 150 || (turn < 600 && hasSeenFew()); turn++) {{
        const kind = pick(["input[type=range]", "input", "button", "[role=application], select"]);
        const control = pick([...root.querySelectorAll(`.tm-body ${{kind}}`), root.firstChild]);
        if (control.type === "range" || control.type === "text") {{
            const typed = ["99", "-99", "0", "", "1e999", "<b>", "0.000001"];
            const between = +control.min + ((control.max - control.min) * (seed % 101)) / 100;
            const slid = [control.min, control.max, between];
            control.value = pick(control.type === "text" ? typed : slid);
            control.dispatchEvent(new Event("input"));
        }} else if (control.matches("select")) {{
            control.value = pick([...control.options]).value;
            control.dispatchEvent(new Event("change"));
        }} else if (control.matches(".tm-handle, svg")) {{
            const key = pick(["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]);
            const start = settings();
            const parts = [...root.querySelectorAll(".tm-handle, svg")];
            const walk = [start, parts.indexOf(control), control.classList, key].join();
            if (walk in walks) {{
                for (const each of Object.entries(JSON.parse(walks[walk]))) root.model.set(...each);
            }} else {{
                for (let n = 0, stuck; n < 65; n++) {{
                    const before = settings();
                    await control.dispatchEvent(new KeyboardEvent("keydown", {{ key }}));
                    if (settings() !== before) continue;
                    if (stuck === root.innerHTML) break; // at the edge, more presses change nothing
                    stuck = root.innerHTML;
                }}
                if (settings() !== start) walks[walk] = settings();
            }}
        }} else control.click();
        await null;
        const [html, faults] = [root.innerHTML, []];
        if (!inspected.has(html)) {{
            const at = html.search(/NaN|Infinity|undefined|\\[object/);
            if (at >= 0) faults.push(html.slice(Math.max(0, at - 80), at + 20));
            faults.push(...({SPILLING})(root));
            inspected.add(html);
        }}
        states.push({{ settings: ({SETTINGS})(root), faults }});
    }}
    return [states, walks];
}}"""
#: Moves the focus and looks, between real presses of keys. `take` gives the key to press.
HANDS = f"""(root) => {{
    let before;
    return {{
        state: () => ({{ settings: ({SETTINGS})(root), text: root.innerText }}),
        take(n) {{
            const control = root.querySelectorAll(`{KEYED}`)[n];
            before = ({PICTURE})(root);
            control.focus({{ preventScroll: true }});
            return ({KEY_FOR})(control);
        }},
        leave() {{
            const seen = [({PICTURE})(root) !== before, ({SETTINGS})(root)];
            root.querySelector(".tm-reset").focus({{ preventScroll: true }});
            return seen;
        }},
    }};
}}"""


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_figure_redraws_from_the_keyboard_resets_and_prints_true_arithmetic(figures, chapter):
    page = figures(chapter)
    for root in page.locator("[data-figure]").all():
        name, hands = root.get_attribute("data-figure"), root.evaluate_handle(HANDS)
        opening = hands.evaluate("(hands) => hands.state()")
        count = root.locator(KEYED).count()
        assert count, name
        for n in range(count):
            page.keyboard.press(hands.evaluate("(hands, n) => hands.take(n)", n))
            is_redrawn, settings = hands.evaluate("(hands) => hands.leave()")
            assert is_redrawn and settings != opening["settings"], (name, n)
            page.keyboard.press("Enter")
            assert hands.evaluate("(hands) => hands.state()") == opening, (name, n)
    assert_printed_arithmetic_is_true_for_random_settings(page, chapter)
    assert_every_figure_comes_back_from_its_link_and_its_text_stays_text(page)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_no_setting_gives_nonsense_or_one_that_python_refuses(figures, chapter):
    classes, walks = {f"{kind._path}.js": kind for kind in FIGURES}, {}
    for language in LANGUAGES:
        page = figures(f"../{language}/{chapter}", 360)
        for n, root in enumerate(page.locator("[data-figure]").all()):
            name = root.get_attribute("data-figure")
            states, walks[n] = root.evaluate(MONKEY, walks.get(n, {}))
            assert len({str(state) for state in states}) > 5, (language, name)
            twin = classes[root.evaluate("(root) => root.model.get('_fixed').module")]()
            for state in states:
                assert state["faults"] == [], (language, name, state)
                for setting, value in state["settings"].items():
                    setattr(twin, setting, value)
        page.close()


def test_every_figure_is_in_a_chapter():
    sources = "".join(path.read_text(encoding="utf-8") for path in chapters())
    assert set(re.findall(r"figures\.(\w+)\(", sources)) == {kind.__name__ for kind in FIGURES}


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
@pytest.mark.parametrize("chapter", ["vectors", "cotangent"])
def test_every_handle_and_turnable_picture_can_be_dragged(figures, chapter, touch):
    page = figures(chapter, **(PHONE if touch else {}))
    for root in page.locator("[data-figure]:has(.tm-handle, .tm-turnable)").all():
        for part in (root.locator(".tm-handle").last, root.locator(".tm-turnable")):
            if part.count():
                before = root.evaluate(SETTINGS)
                drag(page, part, -30, 12, touch)
                assert root.evaluate(SETTINGS) != before, root.get_attribute("data-figure")
