"""The `makeready` command."""

import gc


def main() -> None:
    # Imports make much that lasts and little garbage, so collecting meanwhile only slows the start.
    gc.disable()
    # Imported here because every child process imports this module again, and needs none of the commands.
    from makeready.cli import (
        batch,
        documents,
        generate,
        jobs,
        maintenance,
        mcp,
        patterns,
        pinecone,
        plans,
        reembed,
        serve,
        users,
    )
    from makeready.cli.running import new_group

    gc.freeze()
    gc.enable()
    app = new_group("Makeready turns a brief into a verified design, and streams each refinement over GraphQL.")
    app.callback()(lambda: None)
    app.command()(serve.serve)
    app.command()(serve.worker)
    app.command()(generate.generate)
    app.command()(batch.batch)
    app.command()(mcp.mcp)
    for command in (maintenance.migrate, maintenance.doctor, maintenance.backup, maintenance.restore):
        app.command()(command)
    app.command()(reembed.reembed)
    app.add_typer(documents.app, name="documents")
    app.add_typer(jobs.app, name="jobs")
    app.add_typer(patterns.app, name="patterns")
    app.add_typer(pinecone.app, name="pinecone")
    app.add_typer(users.app, name="users")
    app.add_typer(plans.app, name="plans")
    app()
