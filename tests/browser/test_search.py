"""The search of both editions. What needs no page is asked under Node."""

import re
import unicodedata
from collections import Counter
from urllib.parse import quote

import pytest
from docutils.nodes import make_id
from playwright.sync_api import expect

from tools.searching import index_of, search
from transformer_math._paths import course_root
from transformer_math.exercises.registry import NUMBERS
from transformer_math.site.search.prose import END, LOWER, RAISE
from transformer_math.site.search.terms import headings, spellings
from transformer_math.words import LANGUAGES

from .accessibility import serious
from .driving import PHONE, address

BOOK = course_root() / "book"
both = pytest.mark.parametrize("language", LANGUAGES)


def taught():
    """Each term's page and section, from the last link of its entry in the glossary's source."""
    text = (BOOK / "en" / "glossary.md").read_text(encoding="utf-8")
    entries = re.findall(r"(?m)^### (.+)\n\n.*\]\(([\w-]+)\.ipynb#?(.*)\)$", text)
    return {term: (page, make_id(heading)) for term, page, heading in entries}


def place(found):
    return tuple(found.rpartition("/")[2].split(".html#"))


def firsts(built, language, queries):
    results = search(built, language, queries)
    return {query: each["found"] and place(each["found"][0]) for query, each in results.items()}


def test_the_catalogue_lists_only_the_glossarys_terms_and_no_spelling_twice():
    assert spellings().keys() - taught().keys() == set()
    owners = Counter(
        spelling
        for names in headings(BOOK)
        for spelling in {
            re.sub(r"[\W_]", "", each.lower())
            for each in [*names.values(), *spellings().get(names["en"], [])]
        }
    )
    assert [spelling for spelling, count in owners.items() if count > 1] == []


@both
def test_every_term_in_every_spelling_puts_its_teaching_section_first(built, language):
    wanted, sections = {}, taught()
    for names in headings(BOOK):
        english, korean = names["en"], names["ko"]
        varied = [english.upper(), english.replace(" ", "-"), re.sub("[ –-]", "", english)]
        varied += [re.sub("is(?=ation|er)", "iz", english).replace("bour", "bor")]
        varied += [f"what is {english}?", korean.replace(" ", ""), f"{korean}의"]
        for query in [english, korean, *varied, *spellings().get(english, [])]:
            wanted[query] = sections[english], names[language]
    assert len(wanted) > 7 * len(sections)
    openings = {}
    for entry in index_of(built, language)["entries"]:
        openings.setdefault(*place(entry["address"]))
    got = {
        query: (results["found"] and place(results["found"][0]), results.get("defined"))
        for query, results in search(built, language, wanted).items()
    }
    wrong = {
        query: got[query]
        for query, ((page, section), name) in wanted.items()
        if got[query] != ((page, section or openings[page]), name)
    }
    assert wrong == {}


@both
def test_plurals_slips_numbers_and_names_lead_where_they_should(built, language):
    sections = taught()
    terms = {
        "multi-head": "multi-head attention",
        "멀티헤드": "multi-head attention",
        "플래시 어텐션": "FlashAttention",
        "크로스 엔트로피": "cross-entropy",
        "포지셔널 인코딩": "positional encoding",
        "아담": "Adam",
        "Queries": "query",
        "QKV": "query",
        "KV caches": "key–value cache",
        "sofmtax": "softmax",
        "cross entorpy": "cross-entropy",
        "소프트멕스란": "softmax",
        "드롭아옷": "dropout",
        "LayerNorm": "layer normalisation",
        "ＡＤＡＭ은": "Adam",
        unicodedata.normalize("NFD", "온도를"): "temperature",
    }
    wanted = {query: sections[term] for query, term in terms.items()}
    exercise = "05-attention", next(id for id, number in NUMBERS.items() if number == "5.3")
    wanted |= dict.fromkeys(["exercise 5.3", "Ex. 5.3", "연습문제 5.3", "5.3"], exercise)
    wanted |= dict.fromkeys(["equation (5.3)", "식 5.3"], sections["query"])
    wanted |= dict.fromkeys(["chapter 5", "5장"], ("05-attention", "attention"))
    wanted["Transformer"] = "06-transformer", "the-transformer"
    for query, name in [
        ("layer_norm", "layers.layer_norm"),
        ("softmax()", "probability.softmax"),
        ("attention.attend", "attention.attend"),
        ("absorb", "fast.absorb"),
    ]:
        wanted[query] = "reference", f"transformer_math.{name}"
    wanted |= {query: [] for query in ["", "?!", "변압기", "zyzzyva", "(.*)+\\"]}
    assert firsts(built, language, wanted) == wanted
    found = search(built, language, ["mask", "bias", "install"], most=999)
    assert not any("instalments" in each for each in found["install"]["found"])
    is_name = [place(each)[0] == "reference" for each in found["mask"]["found"]]
    assert is_name == sorted(is_name) and len(set(is_name)) == 2
    assert found["bias"]["corrected"] == []  # the book has it, so it is no slip for "basis"


@both
def test_what_can_be_quoted_is_prose_with_no_answer_and_every_exercise_is_there(built, language):
    index = index_of(built, language)
    prose = [entry["text"] for entry in index["entries"] if entry["kind"] != "name"]
    prose += [term["definition"] for term in index["terms"]]
    assert (
        re.findall(r'.{0,30}(?:\\[A-Za-z(\[]{2}|[_^]\{|"_fixed"|</?m[a-z]+>)', "\n".join(prose))
        == []
    )
    assert any(f"QK{RAISE}T{END}/√d{LOWER}k{END}" in text for text in prose)
    exercises = {place(e["address"])[1]: e for e in index["entries"] if e["kind"] == "exercise"}
    assert {id: e["numbers"] for id, e in exercises.items()} == {
        id: [f"exercise {number}"] for id, number in NUMBERS.items()
    }
    assert "4.28" in (built / "book" / language / address("attention")).read_text("utf-8")
    assert "4.28" not in str(exercises["attention.lead"])
    home = " ".join(e["text"] for e in index["entries"] if place(e["address"])[0] == "index")
    assert home and exercises["attention.lead"]["page"] not in home


def test_english_is_searched_from_any_page_and_only_the_results_load_the_index(visit):
    page = visit("progress")
    loaded = "performance.getEntriesByType('resource').map((each) => each.name).join()"
    assert "search" not in page.evaluate(loaded)
    page.locator(".search-button-field:visible").click()
    page.keyboard.type("atention\n")
    expect(page.get_by_role("status")).to_contain_text("“atention” was read as “attention”")
    results = page.locator("#search-results li")
    expect(results.first).to_contain_text("takes a weighted average of the values")
    assert "searchindex.js" not in page.evaluate(loaded)
    assert serious(page) == []
    page.get_by_role("button", name="Show the other").press("Enter")
    expect(results.nth(20).get_by_role("link")).to_be_focused()
    results.first.locator(".book-found").click()
    page.wait_for_url(f"**/{address('attention')}#attention")


def test_korean_is_searched_as_it_is_typed_on_a_phone_and_from_disk(visit, built):
    root = f"{built.as_uri()}/"
    page = visit("../ko/search", root=root, **PHONE)
    expect(page.locator(".bd-search-container [name=q]")).to_be_focused()
    page.keyboard.insert_text("여접벡터를")
    page.keyboard.press("Enter")
    expect(page.locator("dfn")).to_have_text("여접벡터")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    def marked(query):
        page.goto(f"{root}book/ko/search.html?q={quote(query)}")
        page.get_by_role("status").wait_for()
        return set(page.locator("#search-results mark").all_inner_texts())

    assert marked("행렬에서는") == {"행렬"}
    for word in ["길이", "가능도", "경로"]:  # these only seem to end in a particle
        assert marked(word) == {word}
    marked("연습문제 5.3")
    expect(page.locator(".book-excerpt sup")).to_have_text("T")
    marked("<zq id=zq> 벡터")
    expect(page.get_by_role("status")).to_contain_text("zq")
    assert page.locator("zq").count() == 0
