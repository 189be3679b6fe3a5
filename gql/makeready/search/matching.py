"""The conditions of one search as SQL, written once for every leg and count.

Joins in this package are lateral lookups behind OFFSET 0. That fixes their order, so their cost stays linear even
when the planner's statistics know nothing of a scope that was filled a moment ago.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from makeready.search.corpus import Bind, Corpus, Selection
from makeready.search.filters import Filter, filter_sql, is_indexed
from makeready.search.query import Phrase, Query
from makeready.search.terms import spelled

_FEW_ITEMS = 1_000


@dataclass(frozen=True)
class Matching:
    corpus: Corpus
    selection: Selection
    query: Query
    filter: Filter | None = None
    without: UUID | None = None

    @property
    def needs_entry(self) -> bool:
        """Whether there are conditions beyond scope and metadata."""
        return bool(self.selection.where or self.query.required or self.query.excluded or self.without)

    def scopes(self, bind: Bind) -> str:
        return bind(list(dict.fromkeys(self.selection.scopes)), "uuid[]")

    def given(self, places: Sequence[int], keys: Sequence[int], bind: Bind) -> str:
        """A query for these items' scope and key. A place is a scope's among `scopes`, from 1."""
        pairs = f"unnest({bind(places, 'int[]')}, {bind(keys, 'bigint[]')}) AS given (place, key)"
        return f"SELECT ({self.scopes(bind)})[place] AS scope, key FROM {pairs}"

    def metadata(self, alias: str, bind: Bind) -> str:
        return f"({filter_sql(self.filter, f'{alias}.metadata', bind)})" if self.filter else "true"

    def indexed(self, alias: str, scopes: str, items: float, share: float, bind: Bind) -> str:
        """Scope and metadata, written so that only the better of their two indexes can be used."""
        in_scope, passes = f"{alias}.scope = ANY ({scopes})", self.metadata(alias, bind)
        if self.filter and is_indexed(self.filter) and items > _FEW_ITEMS and share < 0.5:
            return f"{passes} AND ({in_scope}) IS TRUE"
        return f"{in_scope} AND {passes} IS TRUE"

    def visible(self, bind: Bind) -> str:
        """Whether `entry` is in the selection, given that its scope is."""
        if not self.selection.where:
            return "true"
        return (
            f"EXISTS (SELECT FROM {self.corpus.items} AS item"
            f" WHERE item.id = entry.item_id AND ({self.selection.where(bind)}) IS TRUE OFFSET 0)"
        )

    def wording(self, bind: Bind) -> str:
        """Whether `entry` has the query's phrases and none of its exclusions."""
        tests = [_has(phrase, bind) for phrase in self.query.required]
        tests += [f"NOT {_has(phrase, bind)}" for phrase in self.query.excluded]
        tests += [f"entry.item_id <> {bind(self.without, 'uuid')}"] if self.without else []
        return " AND ".join(tests) or "true"

    def entry(self, bind: Bind) -> str:
        """Every condition on `entry` but its scope."""
        return f"{self.metadata('entry', bind)} AND {self.wording(bind)} AND {self.visible(bind)}"

    def wanted(self, terms: Sequence[str], bind: Bind) -> tuple[str, str]:
        """The terms as a table `wanted`, and whether `posting` is one of `wanted.term`, which may be a run of terms."""
        leads = [self.query.variants.get(term, term) for term in terms]
        table = f"unnest({bind(list(terms), 'text[]')}, {bind(leads, 'text[]')}) AS wanted (term, lead)"
        has_run = self.lookup("posting", "", "strpos(entry.terms, ' ' || wanted.term || ' ') > 0")
        in_run = "" if leads == list(terms) else f" AND (wanted.term = wanted.lead OR EXISTS {has_run})"
        return table, f"posting.term = wanted.lead{in_run}"

    def lookup(self, alias: str, columns: str, condition: str = "true") -> str:
        """A subquery for the entry with the scope and key of `alias`, if it meets the condition."""
        return (
            f"(SELECT {columns} FROM {self.corpus.table('entries')} AS entry"
            f" WHERE entry.scope = {alias}.scope AND entry.key = {alias}.key AND ({condition}) IS TRUE OFFSET 0)"
        )


def among(alias: str, keys: str) -> str:
    """Whether the key of `alias` is one that the query gives. Written so that Postgres always builds a hash table."""
    return f"({alias}.key IN (SELECT unnest(ARRAY({keys})))) IS TRUE"


def _has(phrase: Phrase, bind: Bind) -> str:
    tests = (f"strpos(entry.terms, {bind(spelled(spelling), 'text')}) > 0" for spelling in sorted(phrase))
    return f"({' OR '.join(tests)})"
