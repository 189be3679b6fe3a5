"""The JavaScript packages that tests use."""

import subprocess
from pathlib import Path

from tests.support.programs import need_program

CLIENTS = Path(__file__).parents[1] / "clients"
SHOP = Path(__file__).parents[2] / "examples" / "ticket-shop"


def installed_packages(project=CLIENTS):
    """Their folder. The pinned versions are installed unless they are there already."""
    wanted = (project / "package-lock.json").read_text()
    stamp = project / "node_modules" / "installed.json"
    if not stamp.exists() or stamp.read_text() != wanted:
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run([need_program("npm"), "ci", *options], cwd=project, check=True)
        stamp.write_text(wanted)
    return stamp.parent
