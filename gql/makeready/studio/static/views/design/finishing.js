// What can be done with a design: stop it, or download it, resize it and ask for variants.

import { gql, mutate } from "../../api/client.js";
import { fill, h, link, section } from "../../ui/dom.js";
import { action, check, field, form, input, select } from "../../ui/forms.js";
import { later } from "../../ui/states.js";
import { count, size } from "../../ui/words.js";
import { publishing } from "./publishing.js";

const EXPORT = gql`
query Export($id: ID!, $format: ExportFormat!, $scale: Float! = 1, $bleed: Float! = 0, $cropMarks: Boolean! = false) {
  node(id: $id) { ... on Iteration { export(format: $format, scale: $scale, bleed: $bleed, cropMarks: $cropMarks) { url } } }
}`;

const FORMATS = gql`
query Formats {
  formats { key name canvas { width height } }
}`;

const RESIZE = gql`
mutation Resize($input: GenerationResizeInput!) {
  generationResize(input: $input) { generations { id } userErrors { code field message } }
}`;

const VARY = gql`
mutation Vary($input: GenerationVaryInput!) {
  generationVary(input: $input) { generations { id } userErrors { code field message } }
}`;

const CANCEL = gql`
mutation Cancel($input: IdInput!) {
  generationCancel(input: $input) { userErrors { code field message } }
}`;

const FILES = {
  "PNG": { format: "PNG" },
  "PNG, twice the size": { format: "PNG", scale: 2 },
  "JPEG": { format: "JPEG" },
  "PDF": { format: "PDF" },
  "PDF for a printer": { format: "PDF", bleed: 3, cropMarks: true },
  "SVG, outlined": { format: "SVG" },
  "SVG, editable text": { format: "LIVE_SVG" },
};

function download(view, shown) {
  async function send(values) {
    const { node } = await view.query(EXPORT, { id: shown().id, ...FILES[values.get("file")] });
    h("a", { href: node.export.url, download: true }).click();
  }
  return form(".row", send, select({ name: "file", "aria-label": "File type" }, Object.keys(FILES).map((name) => [name, name])), h("button.primary", "Download"));
}

function resize(view, id, announce) {
  async function send(values, element) {
    const [width, height] = ["width", "height"].map((side) => Number(values.get(side)));
    const sizes = width || height ? [{ width, height }] : [];
    const { generations } = await mutate(RESIZE, { id, formats: values.getAll("formats"), sizes });
    element.reset();
    details.open = false;
    details.querySelector("summary").focus();
    announce(generations.length, "size");
  }
  async function choices() {
    const { formats } = await view.query(FORMATS);
    const side = (name) => input(name, { type: "number", min: 50, max: 4096 });
    return form(".stack", send,
      h("div.formats", formats.map(({ key, name, canvas }) => check({ name: "formats", value: key }, name, " ", h("span.note", size(canvas))))),
      h("div.row", field("Or a width", side("width")), field("and height", side("height"))),
      h("button", "Resize"),
    );
  }
  const details = h("details", h("summary", "Other sizes"));
  details.addEventListener("toggle", () => details.append(later("Fetching the sizes", choices)), { once: true });
  view.offer(RESIZE, { input: { id, formats: ["story"] } });
  return details;
}

function variants(id, announce) {
  // Each press skips the looks that the earlier ones gave.
  let skip = 0;
  return action("Three more variants", async () => {
    await mutate(VARY, { id, count: 3, skip });
    skip += 3;
    announce(3, "variant");
  });
}

/** `shown()` gives the proof that is on screen. */
export function finishing(view, generation, shown) {
  const { id, project, finishedAt, best } = generation;
  const writes = view.can("DESIGNS_WRITE");
  if (!finishedAt) return writes && action("Stop the press", () => mutate(CANCEL, { id }));
  if (!best) return null;

  const news = h("p.note", { role: "status" });
  const announce = (number, noun) => fill(news, `Added ${count(number, noun)} to the project. `, link(`#/project/${project.id}`, "See them side by side"));
  const many = link(`#/batch?design=${id}`, "Make many from a spreadsheet");
  return section("Finish", h("div.stack", download(view, shown), writes && [variants(id, announce), resize(view, id, announce), news, publishing(view, generation), many]));
}
