"""Runs the manual's GraphQL, with ids flowing on from one operation to the next as they do in GraphiQL."""

import base64
import re
from contextlib import aclosing
from uuid import uuid4

from tests.documents.files import line, pdf
from tests.support.generations import SMALL, events, generate

LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="4"/></svg>'
PUBLISH = """mutation($text: String!) {
  documentsPublish(input: {documents: [{externalId: "twice", text: $text}]}) { publications { document { id } } } }"""


def learn(known, value, name=""):
    if isinstance(value, list):
        if name == "ruleSuggestions":
            known["keys"] = [suggestion["key"] for suggestion in value]
        for member in value:
            learn(known, member, name)
    elif isinstance(value, dict):
        if "id" in value:
            known[f"{name}Id"] = value["id"]
        known |= {key: value[key] for key in ("secret", "cursor") if value.get(key)}
        for key, member in value.items():
            learn(known, member, key)


async def take_for_granted(user, example, known):
    """Makes what a page supposes that its reader has already."""
    if "$generationId" in example or "GENERATION_ID" in example:
        known["generationId"] = known.get("generationId") or (await generate(user, **SMALL))["id"]
        await events(user, known["generationId"])
    if "documentComparison" in example or ("$documentId" in example and "documentId" not in known):
        for text in ("# Rules\n\nUse Navy #0B2545.", "# Rules\n\nUse Coral #EE6C4D."):
            learn(known, await user(PUBLISH, text=text))
    if "workspaceEvents" in example:
        await generate(user, **SMALL)


def known_at_first(user):
    files = {"base64": LOGO, "pdf": pdf([line(70, 100, "Our colours are few.")])}
    return {name: base64.b64encode(file).decode() for name, file in files.items()} | {"workspaceId": user.workspace_id}


async def run_operation(user, code, shown, known):
    """Its data, or the events of a subscription. It may be refused only if the page shows that."""
    code = code.replace("@example.com", f"{uuid4().hex}@example.com")
    variables = {name: known[name] for name in re.findall(r"\$(\w+):", code) if name in known}
    if "workspaceEvents" in code:
        async with aclosing(user.subscribe(code, after=known["cursor"])) as stream:
            return [await anext(stream)]
    if code.startswith("subscription"):
        return [event async for event in user.subscribe(code, **variables)]
    answer = await user.post(code, **variables)
    assert answer.get("errors") is None, code
    for payload in answer["data"].values():
        refusals = payload.get("userErrors", []) if isinstance(payload, dict) else []
        assert [error for error in refusals if error["message"] not in (shown or "")] == []
    learn(known, answer["data"])
    return answer["data"]
