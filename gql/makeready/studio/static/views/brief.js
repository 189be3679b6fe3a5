// Asking for a design.

import { gql, mutate } from "../api/client.js";
import { h, heading, link, section } from "../ui/dom.js";
import { field, form, input, select, submit } from "../ui/forms.js";
import { LAYOUT, TILE, tile, wireframe } from "../ui/pictures.js";
import { empty } from "../ui/states.js";
import { sentence, size } from "../ui/words.js";
import { itemTable, uploads } from "./materials.js";

const CHOICES = gql`
query Choices($workspaceId: ID!, $brands: Boolean!) {
  formats { key name canvas { width height } }
  families { key name }
  brandKits(workspaceId: $workspaceId, first: 100) @include(if: $brands) { nodes { id name isDefault } }
  generations(workspaceId: $workspaceId, first: 5) { nodes { ...Tile } }
}
${TILE}`;

const PATTERN = gql`
query PickedPattern($id: ID!) {
  pattern(id: $id) { content layout { ...Layout } }
}
${LAYOUT}`;

const PROJECT = gql`
query PickedProject($id: ID!) {
  project(id: $id) { id workspaceId title }
}`;

const KIT = gql`
query PickedKit($id: ID!) {
  kit: brandKit(id: $id) { workspaceId }
}`;

const NO_KIT = "none";

export const GENERATE = gql`
mutation Generate($input: GenerationCreateInput!) {
  generationCreate(input: $input) { generation { id } userErrors { code field message } }
}`;

const EXAMPLES = [
  "Poster for a jazz night at the Blue Room, 14 March",
  "LinkedIn banner for a medical student",
  "Instagram story for a weekend sale, 40% off",
];

/** What is typed or chosen is kept in the page's history entry, so Back finds it. */
const draftOf = (view) => (history.state?.owner === view.user.id + view.workspace.id ? history.state : {});

function remembering(view, element, files, table) {
  for (const [name, value] of draftOf(view).typed ?? []) if (element.elements[name]) element.elements[name].value = value;
  // Nothing that will be sent stays folded away.
  for (const fold of element.querySelectorAll("details")) fold.open = [...fold.querySelectorAll("input, li")].some((one) => one.value || one.matches("li"));
  const keep = () => history.replaceState({ owner: view.user.id + view.workspace.id, typed: [...new FormData(element)], files: files.kept(), items: table.typed() }, "");
  element.addEventListener("input", keep, { signal: view.signal });
  return element;
}

function briefForm(view, { formats, families, brandKits }, { pattern, project }) {
  const given = { workspaceId: view.workspace.id, projectId: view.params.get("project"), patternId: view.params.get("pattern") };
  const files = uploads(view, draftOf(view).files);
  const table = itemTable(draftOf(view).items);
  const kits = brandKits?.nodes ?? [];
  view.offer(GENERATE, { input: { workspaceId: given.workspaceId, prompt: EXAMPLES[0] } });

  async function send(values) {
    const { headline, subhead, cta, background, text, accent, variants, brandKitId, ...chosen } = Object.fromEntries([...values].filter(([, value]) => value));
    const exact = { copy: { headline, subhead, cta }, colors: { background, text, accent } };
    const kit = brandKitId === NO_KIT ? { unbranded: true } : { brandKitId };
    const some = (list) => (list.length ? list : undefined);
    const { photos, logos, partners, fonts } = await files.ids();
    const own = { photoId: photos[0], photoIds: some(photos.slice(1)), logoId: logos[0], partnerLogoIds: some(partners), fontIds: some(fonts), items: some(table.items()) };
    const { generation } = await mutate(GENERATE, { ...given, ...chosen, ...exact, ...kit, ...own, variants: Number(variants) });
    view.go(`#/design/${generation.id}`);
  }

  function onkeydown(event) {
    if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) prompt.form.requestSubmit();
  }
  const prompt = h("textarea", { name: "prompt", required: true, rows: 3, dir: "auto", placeholder: "What is it for, and what should it say?", "data-focus": true, onkeydown });
  function borrow({ target }) {
    prompt.value = target.textContent;
    prompt.dispatchEvent(new Event("input", { bubbles: true }));
    prompt.focus();
  }

  const element = form(".slip.stack.brief", send,
    field("Brief", prompt),
    h("p.examples", h("span.note", "Try"), EXAMPLES.map((example) => h("button.chip", { type: "button", onclick: borrow }, example))),
    pattern && h("ul.references", h("li", wireframe(pattern.layout), h("div", h("p.clamped", pattern.content), h("p.note", "It will follow this layout. ", link("#/", "Let Makeready choose"))))),
    project && h("p.note", "It will go into the project ", link(`#/project/${project.id}`, project.title), "."),
    h("div.row",
      field("Size", select({ name: "format" }, [["", "From the brief"], ...formats.map(({ key, name, canvas }) => [key, `${name}, ${size(canvas)}`])])),
      field("Style", select({ name: "family" }, [["", "From the brief"], ...families.map(({ key, name }) => [key, name])])),
      kits.length > 0 && field("Brand kit", select({ name: "brandKitId", value: view.params.get("kit") ?? kits.find((kit) => kit.isDefault)?.id }, [
        [NO_KIT, "None"],
        ...kits.map(({ id, name }) => [id, name]),
      ])),
      field("Variants", select({ name: "variants" }, [1, 2, 3, 4, 6, 8].map((number) => [number, number]))),
    ),
    !kits.length && view.can("BRANDS_WRITE") && h("p.note", "For your own colours, type and logo on every design, ", link("#/brand", "make a brand kit"), "."),
    h("details", h("summary", "Add photos, logos or fonts"), h("div.stack", h("p.note", "Choose them here, or drop them anywhere on the brief."), files.element)),
    h("details", h("summary", "Add a list or a QR code"), h("div.stack", table.element, field("Link for a QR code", input("qr", { inputmode: "url" })))),
    h("details",
      h("summary", "Give the exact words or colours"),
      h("div.stack",
        h("div.row", field("Headline", input("headline")), field("Subhead", input("subhead")), field("Button", input("cta"))),
        h("div.row", ["background", "text", "accent"].map((name) => field(`${sentence(name)} colour`, input(name, { placeholder: "navy, or #0b2545" })))),
      ),
    ),
    h("div.row", submit("Make the design")),
  );
  return remembering(view, files.acceptDrops(element), files, table);
}

export async function brief(view) {
  const choices = await view.query(CHOICES, { workspaceId: view.workspace.id, brands: view.can("BRANDS_READ") });
  const picked = async (name, query) => view.params.has(name) && (await view.query(query, { id: view.params.get(name) }))[name];
  const [pattern, project, kit] = await Promise.all([picked("pattern", PATTERN), picked("project", PROJECT), picked("kit", KIT)]);
  if (project || kit) view.enter((project || kit).workspaceId);
  const recent = choices.generations.nodes;
  return [
    heading("New job", "What shall we make?"),
    view.can("DESIGNS_WRITE")
      ? briefForm(view, choices, { pattern, project })
      : empty("You can look, but not make", "Ask an admin for the editor role, or switch to a workspace of your own."),
    section("Fresh off the press",
      recent.length
        ? h("ul.sheet", recent.map((generation) => tile(generation)))
        : h("p.note", "The latest designs will be here. One line is enough for a brief."),
    ),
  ];
}
