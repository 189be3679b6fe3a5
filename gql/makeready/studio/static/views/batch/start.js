// Starting a batch: a spreadsheet, a preview of what each column fills, and the files to make.

import { fileInput, gql, mutate } from "../../api/client.js";
import { fill, h, heading, link, section } from "../../ui/dom.js";
import { check, field, form, input, select, submit } from "../../ui/forms.js";
import { TILE, thumbnail } from "../../ui/pictures.js";
import { absent, later } from "../../ui/states.js";
import { count, sentence, size } from "../../ui/words.js";

const TEMPLATE = gql`
query Template($id: ID!) {
  generation(id: $id) { workspaceId ...Tile }
  formats { key name canvas { width height } }
}
${TILE}`;

const PREVIEW = gql`
query Preview($input: BatchTableInput!) {
  batchPreview(input: $input) { columns { name target } targets rowCount rows notes }
}`;

const CREATE = gql`
mutation StartBatch($input: BatchCreateInput!) {
  batchCreate(input: $input) { batch { id } userErrors { code field message } }
}`;

const FILES = [["PNG", "PNG"], ["JPEG", "JPEG"], ["SVG", "SVG"], ["PDF", "PDF"], ["PDF print", "PDF, with bleed and crop marks"]];
const NOT_PRINTED = new Map([["name", "The file's name"], ["metadata", "Your own data, as JSON"]]);
const UNDECIDED = "";
const LEFT_OUT = "-";

async function choices(view, generationId, formats, chosen) {
  const file = await fileInput(chosen);
  const { columns, targets, rowCount, rows, notes } = (await view.query(PREVIEW, { input: { generationId, file } })).batchPreview;
  const fills = ({ name, target }) =>
    select({ name: "target", value: target ?? UNDECIDED, required: true, "aria-label": `What ${name} fills` }, [
      ...(target ? [] : [[UNDECIDED, "Choose…"]]),
      ...[...new Set([target, ...targets])].filter(Boolean).map((key) => [key, NOT_PRINTED.get(key) ?? sentence(key)]),
      [LEFT_OUT, "Leave it out"],
    ]);
  const idempotencyKey = crypto.getRandomValues(new Uint32Array(4)).join("-");

  async function send(values) {
    const [exportFormat, print] = values.get("exportFormat").split(" ");
    const sizes = values.getAll("formats");
    const { batch } = await mutate(CREATE, {
      generationId, file, exportFormat, idempotencyKey,
      name: chosen.name.replace(/\.\w+$/, ""),
      columns: values.getAll("target").map((target, index) => ({ name: columns[index].name, target: target === LEFT_OUT ? null : target })),
      formats: sizes.length ? sizes : null,
      ...(print && { bleed: 3, cropMarks: true }),
    });
    view.go(`#/batch/${batch.id}`);
  }

  return form(".stack", send,
    notes.map((note) => h("p.note", note)),
    h("div.sideways", { tabindex: 0, role: "group", "aria-label": "The first rows" },
      h("table.cells",
        h("thead", h("tr", columns.map(({ name }) => h("th", { scope: "col", dir: "auto" }, name))), h("tr", columns.map((column) => h("td", fills(column))))),
        h("tbody", rows.map((row) => h("tr", row.map((cell) => h("td", { dir: "auto" }, cell))))),
      ),
    ),
    h("details", h("summary", "In other sizes than the design's own"),
      h("div.formats", formats.map(({ key, name, canvas }) => check({ name: "formats", value: key }, name, " ", h("span.note", size(canvas))))),
    ),
    h("div.row", field("File type", select({ name: "exportFormat" }, FILES)), submit(`Make ${count(rowCount, "row")}`)),
  );
}

export async function startBatch(view, id) {
  const { generation, formats } = await view.query(TEMPLATE, { id });
  if (!generation) throw absent("design");
  view.enter(generation.workspaceId);
  const next = h("div");
  const onchange = ({ target: { files: [file] } }) => fill(next, file && later("Reading the spreadsheet", () => choices(view, id, formats, file)));
  return [
    heading([link("#/batch", "Batches"), " / ", link(`#/design/${id}`, "The design")], "One design for each row"),
    h("div.template",
      thumbnail(generation, generation.prompt.slice(0, 120)),
      section("The spreadsheet",
        h("div.stack",
          h("p", "Its first row names the columns, such as Headline or Details. A column called Name names the files."),
          field("A CSV or Excel file", input("file", { type: "file", accept: ".csv,.tsv,.txt,.xlsx", onchange, "data-focus": true })),
          next,
        ),
      ),
    ),
  ];
}
