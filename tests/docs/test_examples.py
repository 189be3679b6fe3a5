"""Every example in the manual runs, page by page and in order, and gives the output that its page shows."""

from contextlib import AsyncExitStack

import pytest

from tests.docs.examples import PAGES, examples_in
from tests.docs.reader import Reader
from tests.docs.reference import DOCS
from tests.docs.terminal import open_terminal
from tests.support.clients import eventually
from tests.support.generations import SMALL, generate
from tests.support.openai_server import running_openai
from tests.support.pinecone_server import running_pinecone

TESTED_ALONE = {DOCS / "tutorial.md", DOCS / "webhooks.md"}


@pytest.fixture(scope="module")
async def outside():
    async def ready(request):
        return {"ready": True}

    async with running_openai() as openai, running_pinecone() as pinecone:
        openai.chat_answer = ready
        yield openai.environment | pinecone.environment


@pytest.fixture
async def new_reader(postgres, outside):
    async with AsyncExitStack() as stack:

        async def new(server):
            terminal = await stack.enter_async_context(open_terminal())
            return Reader(server, await server.user(), postgres, terminal, outside)

        yield new


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples_in(page) and page not in TESTED_ALONE], ids=lambda page: page.stem
)
async def test_a_pages_examples_run(server, new_reader, page):
    await (await new_reader(server)).follow(page)


async def test_the_tutorial_does_what_it_says(server, new_reader):
    results = await (await new_reader(server)).follow(DOCS / "tutorial.md")
    watched, _, replied = [result for result in results if isinstance(result, list)]
    first, second, *_ = [event["iteration"] for event in watched if "iteration" in event]
    assert any("at least 7:1" in (violation["citation"] or {}).get("quote", "") for violation in first["violations"])
    assert (second["violations"], watched[-1]) == ([], {"status": "COMPLETED"})
    assert replied[-1]["message"]["generation"]


async def test_the_webhook_receiver_accepts_a_real_delivery(start_server, new_reader):
    async def received():
        return f"generation.completed {design['id']}" in reader.terminal.servers_said()

    reader = await new_reader(await start_server(webhook_networks=["127.0.0.1/32"]))
    await reader.follow(DOCS / "webhooks.md")
    design = await generate(reader.user, **SMALL)
    await eventually(received)


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("```sh\nmakeready users lust\n```", "No such command"),
        ("```sh\nexport MAKEREADY_SIGNUP=false\n```", "MAKEREADY_SIGNUP"),
        ("```sh\necho yes\n```\n```text output\nno\n```", "The page shows"),
        ("```python\nprint(undefined)\n```", "NameError"),
        ("```ruby\nputs 1\n```", "Nothing runs"),
    ],
)
async def test_a_wrong_example_is_caught(server, new_reader, tmp_path, block, complaint):
    (page := tmp_path / "page.md").write_text(block)
    with pytest.raises(AssertionError, match=complaint):
        await (await new_reader(server)).follow(page)
