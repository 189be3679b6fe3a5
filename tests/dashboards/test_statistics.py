from datetime import datetime, timedelta

import asyncpg
import pytest

from makeready.access.erasure import delete_account
from makeready.dashboards.statistics import refresh_statistics
from tests.support.clients import GraphQLFailure, eventually
from tests.support.generations import SMALL, generate

STATISTICS = """query($id: ID, $project: ID, $from: DateTime, $to: DateTime, $bucket: StatisticsBucket! = DAY,
    $zone: String! = "UTC") {
  statistics(workspaceId: $id, projectId: $project, since: $from, until: $to, bucket: $bucket, timeZone: $zone) {
    refreshedAt total { ...Figures } buckets { ...Figures } } }
  fragment Figures on StatisticsPeriod {
    start end generations passed failed cancelled passRate passedFirstTime iterationsToPass modelTokens
    violations { check count generations } queueSeconds { median } runSeconds { median p95 longest } }"""
MARCH = {"from": "2025-03-29T00:00:00Z", "to": "2025-04-01T00:00:00Z"}


async def finished(server, user, at, status="completed", seconds=1, iterations=((),)):
    """Stores a generation in a project of its own. Each iteration is the checks that it violated."""
    end = datetime.fromisoformat(at)
    ((project, generation),) = await server.sql(
        """
        WITH project AS (INSERT INTO makeready.projects (workspace_id, title) VALUES ($1, 'Past') RETURNING id)
        INSERT INTO makeready.generations (
            workspace_id, project_id, user_prompt, request, status, created_at, started_at, finished_at)
        SELECT $1, id, 'Past', '{}', $2, $3::timestamptz - interval '2 seconds', $3, $4 FROM project
        RETURNING project_id, id
        """,
        *(user.workspace_id, status, end - timedelta(seconds=seconds), end),
    )
    for number, checks in enumerate(iterations, 1):
        await server.sql(
            """
            INSERT INTO makeready.refinement_audit_logs (
                workspace_id, generation_id, iteration_number, verification_errors,
                designer, agent_action, constraint_graph, svg_output, boxes, score, alt_text)
            VALUES ($1, $2, $3, $4, 'built_in', '', '{}', '', '[]', '{}', '')
            """,
            *(user.workspace_id, generation, number, [{"check": check} for check in checks]),
        )
    return project


async def test_figures_are_given_for_the_range_and_for_each_bucket(server, user):
    await finished(server, user, "2025-03-29T10:00Z", seconds=1)
    repaired = [("contrast", "contrast", "text_fit"), ("contrast",), ()]
    project = await finished(server, user, "2025-03-29T23:59Z", seconds=3, iterations=repaired)
    await finished(server, user, "2025-03-31T00:00Z", "failed", seconds=8, iterations=[("text_fit",)])
    await finished(server, user, "2025-03-31T05:00Z", "cancelled", seconds=100, iterations=[])
    await finished(server, user, "2025-04-01T00:00Z")
    await finished(server, await server.user(), "2025-03-29T10:00Z", "failed")
    await server.sql(
        "INSERT INTO makeready_private.usage_records (workspace_id, metric, amount, created_at) VALUES"
        " ($1, 'model_tokens', 3e9, '2025-03-30T12:01Z'), ($1, 'model_tokens', 5, '2025-03-30T12:02Z'),"
        " ($1, 'generations', 1, '2025-03-30T12:02Z')",
        user.workspace_id,
    )
    await refresh_statistics(server.database)

    found = await user(STATISTICS, **MARCH)
    assert found["total"] == {
        "start": "2025-03-29T00:00:00+00:00",
        "end": "2025-04-01T00:00:00+00:00",
        **{"generations": 4, "passed": 2, "failed": 1, "cancelled": 1, "passRate": 2 / 3},
        **{"passedFirstTime": 1, "iterationsToPass": 2, "modelTokens": 3_000_000_005},
        "violations": [
            {"check": "CONTRAST", "count": 3, "generations": 1},
            {"check": "TEXT_FIT", "count": 2, "generations": 2},
        ],
        "queueSeconds": {"median": 2},
        "runSeconds": {"median": 3, "p95": 7.5, "longest": 8},
    }
    days = [(day["passRate"], day["modelTokens"], len(day["violations"])) for day in found["buckets"]]
    assert days == [(1, 0, 2), (None, 3_000_000_005, 0), (0, 0, 1)]
    alone = (await user(STATISTICS, project=project, **MARCH))["total"]
    assert (alone["generations"], alone["iterationsToPass"], alone["modelTokens"]) == (1, 3, None)

    # Oslo's clocks went forward on the 30th, so that day has 23 hours.
    local = (await user(STATISTICS, zone="Europe/Oslo", **MARCH))["buckets"]
    days = [(day["start"][5:16], day["generations"]) for day in local]
    assert days == [("03-28T23:00", 1), ("03-29T23:00", 1), ("03-30T22:00", 2), ("03-31T22:00", 1)]


@pytest.mark.parametrize("bucket", ["HOUR", "DAY", "WEEK", "MONTH"])
async def test_the_default_range_is_thirty_buckets_up_to_now(user, bucket):
    before = datetime.now().astimezone()
    buckets = (await user(STATISTICS, bucket=bucket))["buckets"]
    assert len(buckets) == 30
    assert datetime.fromisoformat(buckets[-1]["start"]) <= datetime.now().astimezone()
    assert datetime.fromisoformat(buckets[-1]["end"]) >= before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"from": MARCH["to"], "to": MARCH["from"]}, "must be before"),
        ({"from": "1990-01-01T00:00:00", "bucket": "HOUR"}, "over 1,000 buckets"),
        ({"to": "0001-01-01T00:00:00+05:00"}, "outside the years"),
        ({"zone": "Mars/Olympus"}, "no time zone"),
        ({"zone": "+02:00"}, "no time zone"),
        ({"zone": "UTC\0"}, "cannot be stored"),
    ],
)
async def test_a_bad_range_is_named(user, arguments, message):
    with pytest.raises(GraphQLFailure, match=message):
        await user(STATISTICS, **arguments)


async def test_a_finished_generation_is_counted_unasked_and_goes_with_its_account(server, user):
    await server.sql("UPDATE makeready_private.statistics_refresh SET took = '0'")
    before = (await user(STATISTICS))["refreshedAt"]
    await generate(user, **SMALL)

    async def counted():
        return (await user(STATISTICS))["total"]["passed"]

    await eventually(counted)
    # An answer's time is read before its figures, so the first to count the design may still give the earlier time.
    assert (await user(STATISTICS))["refreshedAt"] > before
    await delete_account(server.database, user.id)

    async def gone():
        left = "SELECT FROM makeready_private.statistics WHERE workspace_id = $1"
        return not await server.sql(left, user.workspace_id)

    await eventually(gone)


async def test_no_tenant_can_read_anothers_figures_in_graphql_or_sql(server, user):
    project, stranger = await finished(server, user, "2025-03-29T10:00Z"), await server.user()
    await refresh_statistics(server.database)
    for named in ({"id": user.workspace_id}, {"project": project}):
        with pytest.raises(GraphQLFailure, match="There is no"):
            await stranger(STATISTICS, **named)
    for reader, visible in ((user, 1), (stranger, 0)):
        async with server.database.as_actor(reader.id) as connection:
            assert await connection.fetchval("SELECT count(*) FROM makeready_private.readable_statistics") == visible
            with pytest.raises(asyncpg.InsufficientPrivilegeError):
                await connection.execute("SELECT FROM makeready_private.statistics")


async def test_a_refresh_does_not_wait_for_readers(server, user):
    async with server.database.as_actor(user.id) as reader:
        await reader.execute("SELECT FROM makeready_private.readable_statistics")
        await finished(server, user, "2025-03-29T10:00Z")
        await refresh_statistics(server.database)
        assert await reader.fetchval("SELECT count(*) FROM makeready_private.readable_statistics") == 1
