import asyncio
import base64
import csv
import io
import zipfile

import pypdfium2
import pytest
from PIL import Image

from makeready.batches.making import make_some
from tests.design.sample_files import photo
from tests.generations.test_revisions import call, revise
from tests.support.assets import upload
from tests.support.generations import SMALL, generate

WATCH = """subscription($id: ID!, $after: Int) {
  batchEvents(batchId: $id, after: $after) { sequence passed failed finished } }"""
RESULT = """query($id: ID!) { batch(id: $id) { total passed failed finishedAt archive { url } book { url }
  designs(first: 100) { nodes { row size status reason metadata file { url } } } } }"""
USED = "SELECT sum(amount) FROM makeready_private.usage_records WHERE workspace_id = $1 AND metric = 'generations'"


@pytest.fixture(scope="module")
async def planner(server):
    return await server.user()


@pytest.fixture(scope="module")
async def badge(planner):
    copy = {"headline": "Guest name", "subhead": "Their company", "offer": "10% off"}
    first = await generate(planner, "Conference badge", copy=copy, family="swiss", **SMALL)
    return await revise(planner, first, colors={"background": "#102030"})


def as_file(content, name="guests.csv"):
    return {"name": name, "base64": base64.b64encode(content).decode()}


def table(columns, *rows):
    return {"columns": columns, "rows": list(rows)}


async def create(user, template, **input):
    return await call(
        user, "batchCreate", "batch { id }", generationId=template["id"], **{"exportFormat": "SVG", **input}
    )


async def finished(user, created, after=None):
    assert created["userErrors"] == []
    events = [event async for event in user.subscribe(WATCH, id=created["batch"]["id"], after=after)]
    assert events[-1]["finished"]
    return await user(RESULT, id=created["batch"]["id"]) | {"events": events}


async def fetched(user, link):
    return (await user.http.get(link["url"])).raise_for_status().content


async def test_an_excel_csv_becomes_a_zip_and_a_bad_row_fails_alone_and_is_corrected(planner, badge):
    lines = [
        "Guest list;;;;",
        "",
        "HEADLINE;Sub Head;offer;Name;metadata.seat",
        "Zoë Müller;Quay Co;£12,50;../Zoë;A1",
        ";;;;",
        ";No name;;con;",
        "李明;=1+1;;../ZOË;B2",
    ]
    created = await create(
        planner, badge, file=as_file("\r\n".join(lines).encode("utf-8-sig")), sizes=[SMALL], formats=["half-page"]
    )
    done = await finished(planner, created)
    assert (done["total"], done["passed"], done["failed"]) == (6, 4, 2)
    failed = [one for one in done["designs"]["nodes"] if one["status"] == "FAILED"]
    assert [(one["row"], "'HEADLINE' is empty" in one["reason"]) for one in failed] == [(6, True)] * 2
    archive = zipfile.ZipFile(io.BytesIO(await fetched(planner, done["archive"])))
    manifest = list(csv.DictReader(io.StringIO(archive.read("manifest.csv").decode("utf-8-sig"))))
    files = [line["file"] for line in manifest if line["file"]]
    assert files == [
        "zoë-half-page.svg",
        "zoë-medium-rectangle.svg",
        "zoë-half-page-row-7.svg",
        "zoë-medium-rectangle-row-7.svg",
    ]
    assert archive.namelist() == [*files, "manifest.csv", "contact-sheet.jpg"]
    assert (manifest[0]["metadata"], manifest[2]["status"]) == ('{"seat": "A1"}', "failed")
    first, last = archive.read(files[0]).decode(), archive.read(files[-1]).decode()
    assert all(part in first for part in ('"Zoë Müller"', '"£12,50"', "#102030"))
    assert ('aria-label="=1+1"' in last, "10% off" in last) == (True, False)

    rerun = await call(
        planner,
        "batchRerun",
        "batch { id }",
        id=created["batch"]["id"],
        row=6,
        cells=[{"column": "headline", "value": "Ada"}],
    )
    again = await finished(planner, rerun, done["events"][-1]["sequence"])
    assert (again["passed"], again["failed"]) == (6, 0)
    assert "con-file-half-page.svg" in zipfile.ZipFile(io.BytesIO(await fetched(planner, again["archive"]))).namelist()


async def test_rows_give_photos_and_codes_and_their_pdfs_are_bound(planner, badge):
    await upload(planner, "PHOTO", photo(size=(1500, 1000)), "Ada.JPG")
    rows = table(
        ["headline", "photo", "QR"], ["Ada", "ada", "https://example.com/a"], ["Bo", "bo.jpg", ""], ["Cy", "", ""]
    )
    done = await finished(
        planner, await create(planner, badge, table=rows, formats=["a6"], exportFormat="PDF", bleed=3)
    )
    assert [one["status"] for one in done["designs"]["nodes"]] == ["PASSED", "FAILED", "PASSED"]
    assert "No uploaded photo is called 'bo.jpg'" in done["designs"]["nodes"][1]["reason"]
    book = pypdfium2.PdfDocument(await fetched(planner, done["book"]))
    assert [page.get_textpage().get_text_range().split()[0] for page in book] == ["Ada", "Cy"]
    assert book[1].get_trimbox()[0] == pytest.approx(3 * 72 / 25.4, abs=0.01)


async def test_what_a_row_gives_is_never_left_out(planner, badge):
    rows = table(["subhead"], ["A company whose name goes on and on " * 12], ["Short"])
    done = await finished(
        planner, await create(planner, badge, table=rows, formats=["mobile-banner"], exportFormat="PNG")
    )
    long, short = done["designs"]["nodes"]
    assert (long["status"], "Shorten the copy" in long["reason"], short["status"]) == ("FAILED", True, "PASSED")
    assert Image.open(io.BytesIO(await fetched(planner, short["file"]))).size == (320, 50)


@pytest.mark.parametrize(
    ("input", "code", "said"),
    [
        (
            {"table": table(["headline", "Firm"], ["a", "b"])},
            "INVALID",
            "column 'Firm'. These names would: eyebrow, headline",
        ),
        ({"file": as_file(b"Guest,Firm\na,b")}, "INVALID", "columns 'Guest', 'Firm'"),
        ({"table": table(["cta", "Button"], ["a", "b"])}, "INVALID", "both fill the button"),
        ({"table": table(["name"], ["a"])}, "INVALID", "No column fills the design"),
        ({"file": as_file(b"headline\n" + b"a\n" * 10_001)}, "INVALID", "at most 10,000 rows"),
        ({"table": table(["headline"], ["a"]), "bleed": 3}, "INVALID", "Only a PDF"),
    ],
)
async def test_a_table_that_cannot_work_is_refused_before_any_work(planner, badge, input, code, said):
    (error,) = (await create(planner, badge, **input))["userErrors"]
    assert (error["code"], said in error["message"]) == (code, True), error


async def test_a_preview_shows_what_each_column_would_fill(planner, badge):
    query = "query($i: BatchTableInput!) { batchPreview(input: $i) { columns { name target } rowCount rows } }"
    given = {
        "file": as_file(b"Guest\tFirm\t\tNote\tbutton\t\t\nAda\tQuay\t\tx\tGo\tvegan\t"),
        "columns": [{"name": "guest", "target": "Headline"}, {"name": "Note"}],
    }
    preview = await planner(query, i={"generationId": badge["id"], **given})
    assert [column["target"] for column in preview["columns"]] == ["headline", None, "", "cta", None]
    assert preview["columns"][-1]["name"] == "Column 6"
    assert (preview["rowCount"], preview["rows"]) == (1, [["Ada", "Quay", "x", "Go", "vegan"]])


async def test_a_key_starts_it_once_a_job_run_twice_counts_once_and_cancelling_refunds(server):
    user = await server.user()
    template, rows = await generate(user, **SMALL), table(["headline"], *([f"Guest {n}"] for n in range(40)))
    first, second = await asyncio.gather(*(create(user, template, table=rows, idempotencyKey="k") for _ in range(2)))
    assert first["batch"] == second["batch"]
    other = await create(user, template, table=table(["headline"], ["a"]), idempotencyKey="k")
    assert other["userErrors"][0]["code"] == "CONFLICT"
    payload = {"batch_id": first["batch"]["id"], "first": 1, "last": 4}
    await asyncio.gather(*(make_some(server.services.blobs, server.services.isolation, payload) for _ in range(2)))
    await user("mutation($id: ID!) { batchCancel(input: {id: $id}) { batch { id } } }", id=first["batch"]["id"])
    done = await finished(user, first)
    statuses = [one["status"] for one in done["designs"]["nodes"]]
    assert done["passed"] == statuses.count("PASSED") == 40 - statuses.count("CANCELLED") >= 4
    assert (await server.sql(USED, user.workspace_id))[0][0] == 1 + done["passed"]
    await user("mutation($id: ID!) { batchDelete(input: {id: $id}) { batch { id } } }", id=first["batch"]["id"])
    assert (
        await server.sql("SELECT FROM makeready_private.blobs WHERE kept AND workspace_id = $1", user.workspace_id)
        == []
    )
