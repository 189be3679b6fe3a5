"""Finds the patterns that a design should follow."""

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from makeready.access.permissions import LIBRARY
from makeready.access.platforms import shared_libraries
from makeready.background import one_by_one
from makeready.db.pool import Row
from makeready.design.brief import Role
from makeready.design.compose.lift import lift
from makeready.design.document.nodes import Tag
from makeready.design.formats import Shape, shape_of
from makeready.design.pattern import Layout, Reference
from makeready.errors import UnavailableError
from makeready.patterns.store import PATTERNS, find_patterns
from makeready.search.corpus import Selection
from makeready.search.embeddings import Embeddings
from makeready.search.engine import ROUNDS, search
from makeready.search.filters import Contains, Not
from makeready.search.request import MAX_QUERY, Meaning, Request, ask
from makeready.search.status import newest_pending

# Just under what a search's first round settles, for a workspace; all of the starters, so that every shape is there.
_OWN_CANDIDATES = ROUNDS[0] - 1
_STARTER_CANDIDATES = 200
_EMBEDDED_ON_THE_SPOT = 5
_NOT_A_SCREEN = Not(Contains({"kind": "screen"}))

# What makes a pattern's score, with its relevance counting about 0.1 when unrelated and 0.6 when on the subject.
_HEADLINE_WEIGHT = 0.3
_SHAPE_WEIGHT = 0.4
_ROLES_WEIGHT = 0.15
_STRUCTURE_WEIGHT = 0.3
_ON_SUBJECT = 0.4
_OWN_SUBJECT_BONUS = 1.0


@dataclass(frozen=True)
class Retrieved:
    id: UUID
    external_id: str
    content: str
    layout: Layout | None
    similarity: float | None
    """To the topic. None while the embedding provider is down."""
    score: float
    own_subject: bool
    """It is the workspace's own and on the subject, so the design should follow it."""

    @property
    def reference(self) -> Reference:
        return Reference(content=self.content, layout=self.layout, relevance=self.score)


async def retrieve_references(
    embeddings: Embeddings,
    actor_id: UUID,
    workspace_id: UUID,
    topic: str,
    shape: Shape,
    roles: Collection[str],
    count: int = 3,
) -> list[Retrieved]:
    """The best patterns for a design, best first. It opens its own transaction as the actor, so call it outside one."""
    request = Request(topic[:MAX_QUERY].strip() or "design", filter=_NOT_A_SCREEN, operators=False)
    question = await ask(embeddings, request)
    async with embeddings.database.as_actor(actor_id) as connection:
        # The starters are also searched alone, so that a large workspace crowds none of them out.
        scopes = (workspace_id, *await shared_libraries(connection, workspace_id), LIBRARY)
        both = await search(connection, PATTERNS, Selection(scopes), question, _OWN_CANDIDATES)
        starters = await search(connection, PATTERNS, Selection((LIBRARY,)), question, _STARTER_CANDIDATES)
        hits = {hit.id: hit for hit in (*both.hits, *starters.hits)}
        newest = await newest_pending(connection, PATTERNS, workspace_id, _EMBEDDED_ON_THE_SPOT)
        rows = await find_patterns(connection, [*hits, *newest])
        if not any(hit.similarity is not None for hit in starters.hits):
            # Keywords alone may find nothing, and a design still needs a layout.
            query = "SELECT * FROM makeready.design_patterns WHERE workspace_id = $1 ORDER BY external_id LIMIT $2"
            rows |= {row["id"]: row for row in await connection.fetch(query, LIBRARY, _STARTER_CANDIDATES)}
    similarities = {hit.id: hit.similarity for hit in hits.values() if hit.similarity is not None}
    if question.meaning:
        waiting = [hit.id for hit in both.hits if hit.similarity is None][:_EMBEDDED_ON_THE_SPOT] + newest
        texts = {pattern_id: rows[pattern_id]["content"] for pattern_id in waiting if pattern_id in rows}
        similarities |= await _measure(embeddings, question.meaning, texts)
    coverages = {hit.id: hit.coverage for hit in hits.values()}
    judged = await one_by_one(
        lambda key: _judge(rows[key], similarities.get(key), coverages.get(key, 0.0), shape, roles), rows
    )
    return sorted(judged, key=lambda found: (-found.score, found.content, found.external_id))[:count]


async def _measure(embeddings: Embeddings, meaning: Meaning, texts: Mapping[UUID, str]) -> dict[UUID, float]:
    """Patterns that were written a moment ago get the similarity that they will have once indexed."""
    measured = {}
    with suppress(UnavailableError):
        for pattern_id, text in texts.items():
            vector = await embeddings.embed_query(meaning.space, text)
            stored, asked = (side.astype("float16").astype("float32") for side in (vector, meaning.vector))
            measured[pattern_id] = min(1.0, float((stored * asked).sum()))
    return measured


def _judge(row: Row, similarity: float | None, coverage: float, shape: Shape, roles: Collection[str]) -> Retrieved:
    layout = Layout.model_validate(row["layout"]) if row["layout"] else None
    coverage = min(coverage, 1.0)
    relevance = 0.7 * coverage if similarity is None else 0.7 * similarity + 0.3 * coverage
    boxes = {element.role.strip().lower() for element in layout.elements} if layout else set()
    score = relevance
    if layout and Role.HEADLINE in boxes:
        apart = abs(list(Shape).index(shape) - list(Shape).index(shape_of(layout.width, layout.height)))
        score += _HEADLINE_WEIGHT + _SHAPE_WEIGHT / 4**apart + _ROLES_WEIGHT * _role_fit(boxes, roles)
        score -= _STRUCTURE_WEIGHT * _misfit(layout, roles)
    elif row["metadata"].get("kind") == "screen" or (boxes and boxes.isdisjoint(Role)):
        # Boxes with no place for copy describe something else, such as an app's screen.
        score = relevance = 0.0
    own_subject = row["workspace_id"] != LIBRARY and max(relevance, similarity or 0) >= _ON_SUBJECT and score > 0
    if own_subject:
        # Among several of these, being about the very subject counts for more than having the shape.
        score += _OWN_SUBJECT_BONUS + 2 * relevance
    return Retrieved(row["id"], row["external_id"], row["content"], layout, similarity, round(score, 4), own_subject)


def _role_fit(boxes: Collection[str], roles: Collection[str]) -> float:
    """From 0 to 1. Copy without a box costs more than a box without copy."""
    placed, wanted = set(boxes) & set(Role), set(roles) & set(Role)
    shared = len(placed & wanted)
    return shared / (shared + len(wanted - placed) + 0.3 * len(placed - wanted))


def _misfit(layout: Layout, roles: Collection[str]) -> float:
    """How badly its structure suits the content: a list wants a list, and pictures want slots."""
    if (lifted := lift(layout)) is None:
        return 0.0
    wanted, slots = Counter(roles), len(lifted.clear(lifted.images))
    has_badges, wants_badges = (
        lifted.has(Tag.PARTNER) or lifted.has(Tag.CODE),
        bool(wanted["partner"] or wanted["code"]),
    )
    pictures = (min(slots, 6) != wanted["image"]) * (1 if max(slots, wanted["image"]) > 1 else 0.2 * wanted["image"])
    return 1.5 * (lifted.has(Tag.LIST) != bool(wanted["list"])) + 0.8 * (has_badges != wants_badges) + pictures
