// The workspace's batches, and one batch: its progress, its failed rows and its files.

import { gql, mutate } from "../../api/client.js";
import { fill, h, heading, link, section } from "../../ui/dom.js";
import { action, field, form, input } from "../../ui/forms.js";
import { absent, empty, paged } from "../../ui/states.js";
import { count, when } from "../../ui/words.js";
import { startBatch } from "./start.js";

const BATCHES = gql`
query Batches($workspaceId: ID!, $after: String) {
  batches(workspaceId: $workspaceId, after: $after) { nodes { id name total passed failed createdAt } pageInfo { hasNextPage endCursor } }
}`;

const BATCH = gql`
query Batch($id: ID!, $after: String) {
  batch(id: $id) {
    id workspaceId name notes total passed failed finishedAt cancelledAt
    template { id }
    archive { url }
    book { url }
    contactSheet { url }
    designs(status: FAILED, after: $after) { nodes { row size reason cells { column value } } pageInfo { hasNextPage endCursor } }
  }
}`;

const PROGRESS = gql`
subscription Progress($id: ID!, $after: Int) {
  batchEvents(batchId: $id, after: $after) { sequence total passed failed }
}`;

const RERUN = gql`
mutation Rerun($input: BatchRerunInput!) {
  batchRerun(input: $input) { userErrors { code field message } }
}`;

const CANCEL = gql`
mutation CancelBatch($input: IdInput!) {
  batchCancel(input: $input) { userErrors { code field message } }
}`;

const tally = ({ total, passed, failed }) => `${passed.toLocaleString()} of ${count(total, "design")} passed${failed ? `, and ${failed.toLocaleString()} failed` : ""}.`;

async function batches(view) {
  const fetchAfter = async (after) => (await view.query(BATCHES, { workspaceId: view.workspace.id, after })).batches;
  const first = await fetchAfter(null);
  const row = (one) => h("li", link(`#/batch/${one.id}`, one.name ?? "A batch"), h("span.note", tally(one)), when(one.createdAt));
  return [
    heading(link("#/projects", "Projects"), "Batches"),
    first.nodes.length
      ? paged(h("ul.ledger"), first, ({ nodes }) => nodes.map(row), fetchAfter)
      : empty("No batches yet", "Open a finished design, and choose to make many from a spreadsheet."),
  ];
}

function failedRow(view, id, { row, size, reason, cells }) {
  const send = (values) => mutate(RERUN, { id, row, cells: [...values].map(([column, value]) => ({ column, value })) }).then(view.reload);
  const cell = ({ column, value }) => field(column, value.includes("\n") ? h("textarea", { name: column, dir: "auto" }, value) : input(column, { value, dir: "auto" }));
  return h("li.stack",
    h("p", h("strong", `Row ${row}, ${size}. `), reason),
    view.can("DESIGNS_WRITE") && form(".row", send, cells.map(cell), h("button", "Make it again")),
  );
}

function outcome(view, batch) {
  const { id, archive, book, contactSheet, designs, failed } = batch;
  const file = (selector, download, label) => download && h(selector, { href: download.url, download: true }, label);
  const rows = ({ nodes }) => nodes.map((design) => failedRow(view, id, design));
  const fetchAfter = async (after) => (await view.query(BATCH, { id, after })).batch.designs;
  return [
    h("p.files", file("a.button", archive, "Download the ZIP"), file("a", book, "Download one PDF of them all")),
    failed > 0 && section("Rows to correct", paged(h("ul.stack.failed-rows"), designs, rows, fetchAfter)),
    contactSheet && section("Contact sheet", h("img.contacts", { src: contactSheet.url, alt: "The batch's designs, side by side" })),
  ];
}

export async function batch(view) {
  if (!view.id) return view.params.has("design") ? startBatch(view, view.params.get("design")) : batches(view);
  const fetchIt = async () => (await view.query(BATCH, { id: view.id })).batch;
  const first = await fetchIt();
  if (!first) throw absent("batch");
  view.enter(first.workspaceId);

  const bar = h("progress", { "aria-label": "Designs made" });
  const news = h("p.tally", { role: "status" });
  const rest = h("div.stack.outcome");
  function advance(counts) {
    Object.assign(bar, { max: counts.total, value: counts.passed + counts.failed });
    const waiting = counts.total - counts.passed - counts.failed;
    if (counts.cancelledAt) fill(news, "Stopped. ", tally(counts));
    else fill(news, tally(counts), waiting > 0 && ` ${waiting.toLocaleString()} still to make. You can leave this page and come back.`);
  }
  function show(state) {
    advance(state);
    const stop = view.can("DESIGNS_WRITE") && action("Stop the press", () => mutate(CANCEL, { id: view.id }));
    fill(rest, state.finishedAt ? outcome(view, state) : stop);
  }

  show(first);
  if (!first.finishedAt) view.watch(PROGRESS, { id: view.id }, advance).then(fetchIt).then(show).catch(view.fail);
  return [
    heading([link("#/batch", "Batches"), first.template && [" / ", link(`#/design/${first.template.id}`, "The design")]], first.name ?? "A batch"),
    h("div.stack", bar, news, first.notes.map((note) => h("p.note", note)), rest),
  ];
}
