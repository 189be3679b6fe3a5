// The workspace's guidelines and brand kits, and those that were deleted.

import { fileInput, gql, mutate } from "../api/client.js";
import { fill, h, heading, link, section } from "../ui/dom.js";
import { action, field, form, input, select, submit } from "../ui/forms.js";
import { colorBar } from "../ui/pictures.js";
import { empty, later, paged } from "../ui/states.js";
import { when } from "../ui/words.js";

const GUIDELINES = gql`
query Guidelines($workspaceId: ID!, $after: String) {
  documents(workspaceId: $workspaceId, first: 50, after: $after) {
    nodes { id externalId title version { number effectiveFrom fileName } }
    pageInfo { hasNextPage endCursor }
  }
}`;

const KITS = gql`
query Kits($workspaceId: ID!, $after: String) {
  brandKits(workspaceId: $workspaceId, first: 20, after: $after) {
    nodes { id name isDefault palette { value } rules(first: 50) { nodes { kind colors } } }
    pageInfo { hasNextPage endCursor }
  }
}`;

const DELETED_GUIDELINES = gql`
query DeletedGuidelines($workspaceId: ID!, $after: String) {
  found: documents(workspaceId: $workspaceId, deleted: true, first: 50, after: $after) {
    nodes { id name: title }
    pageInfo { hasNextPage endCursor }
  }
}`;

const DELETED_KITS = gql`
query DeletedKits($workspaceId: ID!, $after: String) {
  found: brandKits(workspaceId: $workspaceId, deleted: true, first: 50, after: $after) {
    nodes { id name }
    pageInfo { hasNextPage endCursor }
  }
}`;

const RESTORE_GUIDELINE = gql`
mutation RestoreGuideline($input: IdInput!) {
  documentRestore(input: $input) { userErrors { code field message } }
}`;

const RESTORE_KIT = gql`
mutation RestoreKit($input: IdInput!) {
  brandKitRestore(input: $input) { userErrors { code field message } }
}`;

const PUBLISH = gql`
mutation Publish($input: DocumentsPublishInput!) {
  documentsPublish(input: $input) { publications { summary document { id } } userErrors { code field message } }
}`;

export const CREATE_KIT = gql`
mutation CreateKit($input: BrandKitCreateInput!) {
  brandKitCreate(input: $input) { brandKit { id } userErrors { code field message } }
}`;

/** A kit's own palette, and the colours that its rules add. */
export const colorsOf = ({ palette, rules }) => [
  ...new Set([...palette.map(({ value }) => value), ...rules.nodes.filter(({ kind }) => kind === "COLOR").flatMap(({ colors }) => colors)]),
];

/** What this tab's last upload to each document did. */
export const uploads = new Map();

function upload(view, known) {
  const workspaceId = view.workspace.id;
  view.offer(PUBLISH, { input: { workspaceId, documents: [{ externalId: "tone", text: '# Tone\n\nNever say "cheap".' }] } });
  async function send(values) {
    const file = values.get("file");
    const effectiveFrom = values.get("effectiveFrom") ? new Date(`${values.get("effectiveFrom")}T00:00`) : null;
    const document = { externalId: values.get("externalId") || null, file: await fileInput(file), effectiveFrom };
    const { publications } = await mutate(PUBLISH, { workspaceId, documents: [document] });
    const [{ summary, document: { id } }] = publications;
    uploads.set(id, summary);
    view.go(`#/guideline/${id}`);
  }
  const versions = known.map(({ externalId, title }) => [externalId, `A new version of ${title}`]);
  const hint = h("p.note", { role: "status" });
  function onchange({ target }) {
    const namesake = known.find(({ version }) => version?.fileName === target.files[0]?.name);
    fill(hint, namesake && `“${namesake.title}” came from a file of this name. If this is its next version, choose that below.`);
  }
  return form(".slip.stack", send,
    field("A guideline: PDF, Word, PowerPoint, Excel, HTML, Markdown or text", input("file", { type: "file", required: true, onchange })),
    hint,
    h("div.row",
      known.length > 0 && field("It is", select({ name: "externalId" }, [["", "A new document"], ...versions])),
      field("In force from (optional)", input("effectiveFrom", { type: "date", max: "9999-12-31" })),
      submit("Upload"),
    ),
  );
}

async function guidelines(view) {
  const fetchAfter = async (after) => (await view.query(GUIDELINES, { workspaceId: view.workspace.id, after })).documents;
  const first = await fetchAfter(null);
  const row = ({ id, title, version }) =>
    h("li", link(`#/guideline/${id}`, title), h("span.note", version ? [`Version ${version.number}, from `, when(version.effectiveFrom)] : "Not yet in force"));
  return h("div.stack",
    view.can("DOCUMENTS_WRITE") && upload(view, first.nodes),
    first.nodes.length
      ? paged(h("ul.ledger"), first, ({ nodes }) => nodes.map(row), fetchAfter)
      : h("p.note", "No guidelines yet.", view.can("DOCUMENTS_WRITE") && " Upload one, and Makeready suggests the rules that it states."),
  );
}

async function kits(view) {
  const workspaceId = view.workspace.id;
  const fetchAfter = async (after) => (await view.query(KITS, { workspaceId, after })).brandKits;
  const first = await fetchAfter(null);
  const row = (kit) => h("li", link(`#/kit/${kit.id}`, kit.name), kit.isDefault && h("span.note", "Default"), colorBar(colorsOf(kit).slice(0, 10)));
  async function create(values) {
    const { brandKit } = await mutate(CREATE_KIT, { workspaceId, name: values.get("name") });
    view.go(`#/kit/${brandKit.id}`);
  }
  return h("div.stack",
    first.nodes.length
      ? paged(h("ul.ledger"), first, ({ nodes }) => nodes.map(row), fetchAfter)
      : empty("No kits yet", "A kit holds the colours, type, logo and rules that every proof is checked against."),
    view.can("BRANDS_WRITE") && form(".row", create, field("Name of a new kit", input("name", { required: true })), h("button", "Make a kit")),
  );
}

function deleted(view, title, listing, restoring, route) {
  const fetchAfter = async (after) => (await view.query(listing, { workspaceId: view.workspace.id, after })).found;
  const restore = (id) => mutate(restoring, { id }).then(() => view.go(`#/${route}/${id}`));
  const row = ({ id, name }) => h("li", h("strong", name), action("Restore", () => restore(id), { "aria-label": `Restore ${name}` }));
  const load = async () => [
    paged(h("ul.ledger"), await fetchAfter(null), ({ nodes }) => nodes.map(row), fetchAfter),
    h("p.note.when-empty", "None. What is deleted waits here until it is purged."),
  ];
  return section(title, later("Fetching", load));
}

export function brand(view) {
  const [writesGuidelines, writesKits] = ["DOCUMENTS_WRITE", "BRANDS_WRITE"].map(view.can);
  if (view.id === "deleted") {
    return [
      heading(link("#/brand", "House style"), "The waste basket"),
      h("div.halves",
        writesGuidelines && deleted(view, "Guidelines", DELETED_GUIDELINES, RESTORE_GUIDELINE, "guideline"),
        writesKits && deleted(view, "Brand kits", DELETED_KITS, RESTORE_KIT, "kit"),
      ),
    ];
  }
  return [
    heading(view.workspace.name, "House style", (writesGuidelines || writesKits) && link("#/brand/deleted", "Waste basket")),
    h("div.halves",
      view.can("BRANDS_READ") && section("Brand kits", later("Fetching the kits", () => kits(view))),
      view.can("DOCUMENTS_READ") && section("Guidelines", later("Fetching the guidelines", () => guidelines(view))),
    ),
  ];
}
