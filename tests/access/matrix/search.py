"""The search engine, and the tables that it makes for each corpus."""

from tests.access.declarations import Field, Function, Table, Who, internal


def search_index(corpus, read, write, rows="workspace_id = $workspace"):
    """All that `create_search_index` makes. One of the corpus's items must be left in the backlog, see `failed`."""
    name = f"makeready_private.{corpus}"
    return [
        Table(f"{name}_entries", read, write, write, write, rows),
        Table(f"{name}_postings", read, rows=rows),
        Table(f"{name}_vectors", read, insert=write, rows=rows),
        Table(f"{name}_sketches", read, insert=write, rows=rows),
        Table(f"{name}_backlog", read, update=write, delete=write, rows=rows),
        Table(f"{name}_readable_entries", read, rows=rows),
        Table(f"{name}_readable_sketches", read, rows=rows),
        Function(f"{name}_readable_scopes", Who.SIGNED_IN),
        Function(f"{name}_writable_scopes", Who.SIGNED_IN),
        *internal(f"{corpus}_entry_changed", f"{corpus}_entries_added"),
    ]


async def failed(world, corpus):
    """Leaves a failure in the corpus's backlog, under a space that no worker takes up."""
    await world.server.sql(
        f"INSERT INTO makeready_private.{corpus}_backlog (item_id, workspace_id, scope, space, failed)"
        f" SELECT item_id, workspace_id, scope, -1, true FROM makeready_private.{corpus}_entries"
        " WHERE workspace_id = $1",
        world.workspace,
    )


ACCESS = [
    Field("indexing(workspaceId: $workspace) { pending }", Who.MEMBER),
    Field("indexingRetry(input: {workspaceId: $workspace})", Who.MEMBER),
    Table("makeready_private.embedding_spaces", Who.ANY_BEARER, rows="true"),
    Table("makeready_private.corpora", Who.ANY_BEARER, rows="true"),
    *internal("create_search_index", "create_search_tables", "follow_sketches", "note_writer", "term_frequencies"),
]
