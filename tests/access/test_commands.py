import asyncio
from uuid import uuid4

import pytest
from typer.testing import CliRunner

from makeready.cli import jobs, plans, running, users
from tests.access.calls import PASSWORD, outcome, sign_in, whoami


@pytest.fixture
def makeready(server, monkeypatch):
    """Runs a command in a thread, which spares starting Python for each but cannot take signals."""
    monkeypatch.setenv("MAKEREADY_DATABASE_URL", server.services.settings.database_url)
    monkeypatch.setattr(running, "_on_stop_signal", lambda _: None)

    async def run(command, typed="", status=0):
        group, *arguments = command.split()
        result = await asyncio.to_thread(
            CliRunner().invoke, {"jobs": jobs, "plans": plans, "users": users}[group].app, arguments, typed
        )
        assert result.exit_code == status, result.output
        return result.output

    return run


async def test_the_operator_creates_a_user_resets_their_password_and_deletes_them(server, makeready):
    email = f"{uuid4().hex}@example.com"
    user_id = (await makeready(f"users create {email}", f"{PASSWORD}\n")).strip()
    client = server.client((await sign_in(server, email))["accessToken"])
    assert await whoami(client) == user_id
    assert email in await makeready("users list")
    await makeready(f"users reset-password {email}", "battery staple\n")
    assert await outcome(whoami(client)) == "UNAUTHENTICATED"
    client = server.client((await sign_in(server, email, "battery staple"))["accessToken"])
    await makeready(f"users delete {user_id} --yes")
    assert await outcome(whoami(client)) == "UNAUTHENTICATED"


async def test_the_operator_defines_a_plan_and_puts_a_workspace_on_it(user, makeready):
    await makeready("plans define studio --generations 50 --storage 2GB")
    assert "2,000,000,000" in await makeready(f"plans assign {user.email} studio --status trialing --period week")
    assert await user("{ usage { plan status generations { quota } modelTokens { quota } } }") == {
        "plan": "studio",
        "status": "TRIALING",
        "generations": {"quota": 50},
        "modelTokens": {"quota": None},
    }
    assert "studio" in await makeready("plans list")
    assert str(user.workspace_id) in await makeready("plans workspaces")
    assert "Plan studio, trialing" in await makeready(f"plans usage {user.workspace_id}")
    assert "no plan 'gold'" in await makeready(f"plans assign {user.email} gold", status=1)
    assert "Assign them another" in await makeready("plans delete studio", status=1)


async def test_a_job_that_was_given_up_is_listed_with_its_reason_and_retried(makeready, server, user):
    ((job_id,),) = await server.sql(
        "INSERT INTO makeready_private.jobs (name, payload, workspace_id, line, run_at, faults, error, failed_at)"
        " VALUES ('picky', '{}', $1, $1, now(), 8, 'Damaged.', now()) RETURNING id",
        user.workspace_id,
    )
    assert "Damaged." in await makeready("jobs list")
    await makeready(f"jobs retry {job_id + 10**6}", status=1)
    await makeready(f"jobs retry {job_id}")
    left = await server.sql("DELETE FROM makeready_private.jobs WHERE id = $1 RETURNING faults, failed_at", job_id)
    assert list(map(tuple, left)) == [(0, None)]
