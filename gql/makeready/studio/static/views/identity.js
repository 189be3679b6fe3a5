// The form for what a kit holds besides its rules: colours, typefaces and logos.

import { gql } from "../api/client.js";
import { fill, h } from "../ui/dom.js";
import { check, field, form, input, select, submit } from "../ui/forms.js";
import { FONTS, PICTURES, upload } from "./materials.js";

const TYPEFACES = gql`
query Typefaces($workspaceId: ID!) {
  bundledFonts
  assets(workspaceId: $workspaceId, kind: FONT, first: 100) { nodes { font { family } } }
}`;

const LOGOS = { logo: "Logo", logoOnDark: "Logo for dark backgrounds" };
const HEX = /^#[\da-f]{6}$/i;

/** It always ends in an empty field. `palette()` gives the colours that are filled in. */
function colorFields(given) {
  const element = h("div.colors");
  const rows = [];

  function add({ value, name } = {}) {
    const label = rows.length ? `Colour ${rows.length + 1}` : "Main colour";
    const typed = input(null, { value, placeholder: "navy, or #0b2545", autocapitalize: "none", oninput: () => HEX.test(typed.value) && (picker.value = typed.value) });
    const picker = input(null, { type: "color", value: value ?? "#ffffff", "aria-label": `Pick ${label.toLowerCase()}`, oninput: () => (typed.value = picker.value) });
    const number = rows.push(() => ({ value: typed.value.trim(), name }));
    element.append(h("div", { oninput: () => number === rows.length && add() }, field(name ? `${label}: ${name}` : label, typed), picker));
  }

  [...given, {}].forEach((swatch) => add(swatch));
  return { element, palette: () => rows.map((read) => read()).filter(({ value }) => value) };
}

/** `update(changes)` saves them. */
export async function identityForm(view, kit, update) {
  const { bundledFonts, assets } = await view.query(TYPEFACES, { workspaceId: kit.workspaceId });
  const families = new Set([...assets.nodes.map(({ font }) => font.family), kit.headlineFont, kit.bodyFont, ...bundledFonts].filter(Boolean));
  const typefaces = ["headlineFont", "bodyFont"].map((name) => select({ name, value: kit[name] }, [["", "Let Makeready choose"], ...[...families].map((family) => [family, family])]));
  const colors = colorFields(kit.palette);
  const news = h("p.note", { role: "status" });

  async function addFonts({ target }) {
    const files = [...target.files];
    target.value = "";
    fill(news, "Uploading…");
    const told = [];
    for (const file of files) {
      try {
        const { family } = (await upload(view, "FONT", file)).font;
        if (!families.has(family)) typefaces.forEach((one) => one.add(h("option", { value: family }, family), 1));
        families.add(family);
        typefaces[0].value ||= family;
        told.push(`${family} is now in both lists.`);
      } catch (error) {
        told.push(`${file.name}: ${error.message}`);
      }
    }
    fill(news, [...new Set(told)].join(" "));
  }

  async function save(values) {
    const changes = { palette: colors.palette(), headlineFont: values.get("headlineFont") || null, bodyFont: values.get("bodyFont") || null };
    for (const name of Object.keys(LOGOS)) {
      if (values.get(name).name) changes[`${name}Id`] = (await upload(view, "LOGO", values.get(name))).id;
      else if (values.has(`without-${name}`)) changes[`${name}Id`] = null;
    }
    await update(changes);
  }

  const logo = ([name, label]) =>
    h("div.field",
      field(label, input(name, { type: "file", accept: PICTURES })),
      kit[name] && check({ name: `without-${name}` }, `Take ${kit[name].name} out of the kit`),
    );
  return form(".slip.stack", save,
    h("p.note", "Each is optional. Once the kit has colours, its designs use no others, so give a dark one and a light one."),
    colors.element,
    h("div.row.pickers", field("Typeface for headlines", typefaces[0]), field("Typeface for other text", typefaces[1]), field("Add a font of your own", input(null, { type: "file", accept: FONTS, multiple: true, onchange: addFonts }))),
    news,
    h("div.row.pickers", Object.entries(LOGOS).map(logo)),
    h("div.row", submit("Save the kit")),
  );
}
