"""The manual says what is true: its reference parts are current, its links lead somewhere and its SQL runs."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt

from tests.docs.examples import PAGES, ROOT
from tests.docs.reference import DOCS, generated_pages
from tests.support.generations import generate


async def test_the_generated_parts_are_current(database_url):
    stale = [
        page.name for page, text in (await generated_pages(database_url)).items() if text != page.read_text("utf-8")
    ]
    assert stale == [], "Run scripts/reference."


def headings_in(page):
    """As GitHub names them in a link."""
    tokens = MarkdownIt().parse(page.read_text("utf-8"))
    titles = [inside.content for token, inside in pairwise(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_to_a_file_and_its_heading_and_every_page_is_linked():
    links = {
        (page, (page.parent / (path or page.name)).resolve(), heading)
        for page in (*PAGES, ROOT / "CHANGELOG.md")
        for path, heading in re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)#"\s]*)#?([\w-]*)', page.read_text("utf-8"))
    }
    assert [
        (page.name, target.name, heading)
        for page, target, heading in links
        if not target.exists() or (heading and heading not in headings_in(target))
    ] == []
    assert {page.resolve() for page in PAGES[1:]} - {target for page, target, _ in links if page != target} == set()


async def test_the_sample_queries_find_rows(server, user):
    await generate(user, width=300, height=250, colors={"text": "#999999", "background": "#ffffff"})
    queries = re.findall(r"```sql\n(.*?)```", (DOCS / "database.md").read_text("utf-8"), re.DOTALL)
    assert len(queries) >= 3
    for query in queries:
        assert await server.sql_as(user, query), query
