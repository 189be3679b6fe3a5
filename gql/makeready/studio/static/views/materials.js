// What a design is made from besides its brief: uploads, and a table of items.

import { fileInput, gql, mutate } from "../api/client.js";
import { fill, h } from "../ui/dom.js";
import { field, input } from "../ui/forms.js";

const UPLOAD = gql`
mutation UploadMaterial($input: AssetUploadInput!) {
  assetUpload(input: $input) { asset { id notes font { family } } userErrors { code field message } }
}`;

export const upload = async (view, kind, file) => (await mutate(UPLOAD, { workspaceId: view.workspace.id, kind, file: await fileInput(file) })).asset;

export const PICTURES = "image/*,.heic,.heif,.avif";
export const FONTS = ".ttf,.otf,.woff,.woff2";
const SLOTS = {
  photos: { label: "Photos", kind: "PHOTO", accept: PICTURES, multiple: true },
  logos: { label: "Your logo", kind: "LOGO", accept: PICTURES, multiple: false },
  partners: { label: "Partners' logos", kind: "LOGO", accept: PICTURES, multiple: true },
  fonts: { label: "Fonts", kind: "FONT", accept: FONTS, multiple: true },
};

function slotFor({ name }) {
  if (/\.(ttf|otf|woff2?)$/i.test(name)) return "fonts";
  return /\.svg$|logo/i.test(name) ? "logos" : "photos";
}

/**
 * A file is sent as soon as it is chosen. `ids()` waits for them all, and throws if one was refused.
 * `kept()` gives those that have arrived, which can be `given` again. A change of them is an `input` event.
 */
export function uploads(view, given = []) {
  const chosen = new Set();
  const list = h("ul.ledger.uploads", { "aria-live": "polite" });

  const announce = () => list.dispatchEvent(new Event("input", { bubbles: true }));

  function forget(entry) {
    chosen.delete(entry);
    entry.element.remove();
    announce();
  }

  function add(slot, file, sent = upload(view, SLOTS[slot].kind, file)) {
    const { label, multiple } = SLOTS[slot];
    if (!multiple) [...chosen].filter((other) => other.slot === slot).forEach(forget);
    const news = h("p.note", "Uploading…");
    const entry = { slot, sent };
    const remove = h("button.plain", { type: "button", onclick: () => forget(entry), "aria-label": `Remove ${file.name}` }, "Remove");
    entry.element = h("li", h("div", h("strong", file.name), news), remove);
    entry.sent.then(
      (asset) => {
        entry.kept = { slot, name: file.name, asset };
        fill(news, [label, ...asset.notes].join(". "));
        announce();
      },
      (error) => news.replaceWith(h("p.problem", error.message)),
    );
    chosen.add(entry);
    list.append(entry.element);
  }

  function picker([slot, { label, accept, multiple }]) {
    function onchange({ target }) {
      for (const file of target.files) add(slot, file);
      target.value = "";
    }
    return field(label, input(null, { type: "file", accept, multiple, onchange }));
  }

  const element = h("div.stack", h("div.row.pickers", Object.entries(SLOTS).map(picker)), list);
  for (const { slot, name, asset } of given) add(slot, { name }, Promise.resolve(asset));
  return {
    element,

    kept: () => [...chosen].map(({ kept }) => kept).filter(Boolean),

    async ids() {
      const idsIn = (slot) => Promise.all([...chosen].filter((entry) => entry.slot === slot).map(async ({ sent }) => (await sent).id));
      return Object.fromEntries(await Promise.all(Object.keys(SLOTS).map(async (slot) => [slot, await idsIn(slot)])));
    },

    /** Files that are dropped on `zone` are sorted by their names. Of several logos, the first is the user's own. */
    acceptDrops(zone) {
      zone.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
      zone.addEventListener("drop", (event) => {
        if (!event.dataTransfer.files.length || event.target.type === "file") return;
        event.preventDefault();
        for (const file of event.dataTransfer.files) {
          const slot = slotFor(file);
          add(slot === "logos" && [...chosen].some((entry) => entry.slot === slot) ? "partners" : slot, file);
        }
        element.closest("details")?.setAttribute("open", "");
        list.scrollIntoView({ block: "nearest" });
      });
      return zone;
    },
  };
}

const COLUMNS = { title: "Item", detail: "Detail", value: "Price or time", section: "Section" };

/** It always ends in an empty row. `typed()` gives the rows that have something in them, and `items()` checks them too. */
export function itemTable(given = []) {
  const rows = [];
  const body = h("tbody");

  function addRow(item = {}) {
    const number = rows.length + 1;
    const cell = ([key, label]) => [key, input(null, { value: item[key], dir: "auto", placeholder: label, "aria-label": `${label}, row ${number}` })];
    const cells = Object.entries(COLUMNS).map(cell);
    rows.push(() => ({ photoId: item.photoId, ...Object.fromEntries(cells.map(([key, { value }]) => [key, value.trim() || null])) }));
    body.append(h("tr", { oninput: () => number === rows.length && addRow() }, cells.map(([, control]) => h("td", control))));
  }

  [...given, {}].forEach((item) => addRow(item));
  const typed = () => rows.map((read) => read()).filter((item) => Object.keys(COLUMNS).some((key) => item[key]));
  return {
    element: h("table.items", h("thead", h("tr", Object.values(COLUMNS).map((label) => h("th", { scope: "col" }, label)))), body),
    typed,
    items() {
      if (typed().some(({ title }) => !title)) throw new Error("A row of the list has no item. Name it, or empty the row.");
      return typed();
    },
  };
}
