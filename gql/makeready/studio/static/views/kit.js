// One brand kit: its colours, its logo, and its rules with the clauses that they cite.

import { gql, mutate } from "../api/client.js";
import { facts, h, heading, link, section } from "../ui/dom.js";
import { action, field, form, input } from "../ui/forms.js";
import { absent, paged } from "../ui/states.js";
import { quotation } from "../ui/words.js";
import { colorsOf } from "./brand.js";
import { ruleTitle } from "./guideline.js";
import { identityForm } from "./identity.js";

const KIT = gql`
query Kit($id: ID!, $after: String) {
  brandKit(id: $id) {
    id
    workspaceId
    name
    isDefault
    headlineFont
    bodyFont
    palette { value name }
    logo { name url }
    logoOnDark { name url }
    problems { message }
    rules(first: 100, after: $after) {
      nodes {
        id kind name summary colors
        citation { clause quote document { title } version { number } }
        review { change newWording version { number standing } }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
}`;

const UPDATE = gql`
mutation UpdateKit($input: BrandKitUpdateInput!) {
  brandKitUpdate(input: $input) { userErrors { code field message } }
}`;

const DELETE = gql`
mutation DeleteKit($input: IdInput!) {
  brandKitDelete(input: $input) { userErrors { code field message } }
}`;

const REMOVE = gql`
mutation RemoveRule($input: IdInput!) {
  brandRuleDelete(input: $input) { userErrors { code field message } }
}`;

const FOLLOW = gql`
mutation FollowGuidelines($input: IdInput!) {
  brandKitFollow(input: $input) { userErrors { code field message } }
}`;

const CHANGES = { CHANGED: "changes this rule:", RETIRED: "drops this rule.", UNCLEAR: "rewords this rule. Please read it:" };

const canFollow = ({ review }) => review && review.change !== "UNCLEAR" && review.version?.standing === "IN_FORCE";

const revised = ({ change, newWording, version }) => [
  h("p.problem", `Version ${version?.number} ${CHANGES[change]}`),
  newWording && quotation({ quote: newWording }),
];

function housekeeping(view, { id, name }, update) {
  return h("div.row.narrow",
    form(".row", (values) => update({ name: values.get("name") }), field("Name", input("name", { value: name, required: true })), h("button", "Rename")),
    action("Delete the kit", () => mutate(DELETE, { id }).then(() => view.go("#/brand/deleted"))),
  );
}

export async function kit(view) {
  const fetchAfter = async (after) => (await view.query(KIT, { id: view.id, after })).brandKit;
  const kit = await fetchAfter(null);
  if (!kit) throw absent("brand kit");
  view.enter(kit.workspaceId);
  const writes = view.can("BRANDS_WRITE");
  const update = (changes) => mutate(UPDATE, { id: kit.id, ...changes }).then(view.reload);
  const row = (rule) =>
    h("li",
      h("div", h("p", ruleTitle(rule)), rule.review && revised(rule.review)),
      rule.citation ? quotation(rule.citation) : h("p.note", "It cites no clause."),
      writes && action("Remove", () => mutate(REMOVE, { id: rule.id }).then(view.reload), { class: "plain", "aria-label": `Remove ${rule.name}` }),
    );
  const chip = (color) => h("li", h("span", { style: { "background-color": color } }), h("p", color));
  const logo = (asset, label, selector) => asset?.url && h("li", h(selector, { src: asset.url, alt: "" }), h("p", label));
  return [
    heading([link("#/brand", "House style"), kit.isDefault && " / The default kit"], kit.name,
      h("div.row",
        view.can("DESIGNS_WRITE") && h("a.button", { href: `#/?kit=${kit.id}` }, "Write a brief with it"),
        writes && action(kit.isDefault ? "Stop using it by default" : "Use it for every brief", () => update({ isDefault: !kit.isDefault })),
      ),
    ),
    kit.problems.map(({ message }) => h("p.problem", message)),
    h("ul.swatches", logo(kit.logo, "Logo", "img"), logo(kit.logoOnDark, "Logo on dark", "img.on-dark"), colorsOf(kit).map(chip)),
    writes
      ? section("Colours, type and logo", await identityForm(view, kit, update))
      : (kit.headlineFont || kit.bodyFont) && facts([["Headlines", kit.headlineFont], ["Text", kit.bodyFont]]),
    section("Rules",
      writes && kit.rules.nodes.some(canFollow) && action("Update the changed rules", () => mutate(FOLLOW, { id: kit.id }).then(view.reload)),
      kit.rules.nodes.length
        ? paged(h("ul.rules"), kit.rules, ({ nodes }) => nodes.map(row), async (after) => (await fetchAfter(after)).rules)
        : h("p.note", "None, and a kit needs none. A guideline suggests rules, such as margins and words to avoid. ", writes && link("#/brand", "Upload a guideline")),
    ),
    writes && section("Housekeeping", housekeeping(view, kit, update)),
  ];
}
