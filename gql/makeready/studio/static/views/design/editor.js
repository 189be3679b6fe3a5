// Editing on the proof: a handle over each node, and a panel for the one that is selected.

import { gql } from "../../api/client.js";
import { fill, h } from "../../ui/dom.js";
import { draggable } from "../../ui/dragging.js";
import { action, field, form, input } from "../../ui/forms.js";
import { placed } from "../../ui/pictures.js";
import { later } from "../../ui/states.js";
import { sentence } from "../../ui/words.js";
import { PICTURES, upload } from "../materials.js";
import { undoRedo } from "./revising.js";

const PHOTO = gql`
query PhotoToCrop($id: ID!, $node: String!) {
  generation(id: $id) { photo(node: $node) { url picture { subject { x y width height } } } }
}`;

const UNSEEN = new Set(["STACK", "GRID", "ASIDE", "REGION", "SAFE", "CANVAS", "ITEM"]);
const IN_LIST = new Set(["SECTION", "ITEM_TITLE", "ITEM_DETAIL", "ITEM_VALUE", "ITEM_PHOTO"]);
const FILLS_A_BOX = new Set(["PHOTO", "ART"]);
const KINDS = { PHOTO: "PHOTO", ITEM_PHOTO: "PHOTO", LOGO: "LOGO", PARTNER: "LOGO" };
const WHOLE = { x: 0, y: 0, width: 1, height: 1 };

const removal = ({ node, part, parent }) => ({ remove: { node: part === "ITEM_TITLE" ? parent : node } });

function gesture({ node, part }, from, to, isResized, canvas) {
  if (FILLS_A_BOX.has(part)) {
    const box = { x: to.x / canvas.width, y: to.y / canvas.height, width: to.width / canvas.width, height: to.height / canvas.height };
    return { resize: { node, box } };
  }
  return isResized ? { scale: { node, factor: to.width / from.width } } : { move: { node, left: to.x, top: to.y } };
}

async function cropper(view, id, { node, crop }, make) {
  const { photo } = (await view.query(PHOTO, { id, node })).generation;
  if (!photo) throw new Error("The photo has been deleted, so it cannot be cropped.");
  let box = crop ?? photo.picture.subject ?? WHOLE;
  const frame = h("button.handle", { type: "button", "aria-pressed": "true", "aria-label": "The part that must show" });
  draggable(frame, box, WHOLE, { settle: (moved) => (box = moved) });
  return h("div.stack",
    h("div.cropper", h("img", { src: photo.url, alt: "The whole photo", draggable: "false" }), frame),
    h("div.row", action("Show this part", () => make({ crop: { node, box } })), crop && action("Find the subject again", () => make({ crop: { node } }))),
  );
}

function panelFor(view, id, element, make) {
  const { node, part, text, locked } = element;
  const isLoose = !IN_LIST.has(part) && !FILLS_A_BOX.has(part);
  const does = (label, operation) => action(label, () => make(operation));
  function onkeydown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  }
  async function replace(values) {
    const asset = await upload(view, KINDS[part], values.get("file"));
    await make({ setPicture: { node, assetId: asset.id } });
  }
  const crop = KINDS[part] === "PHOTO" && h("details", h("summary", "Crop"));
  if (crop) crop.addEventListener("toggle", () => crop.append(later("Fetching the photo", () => cropper(view, id, element, make))), { once: true });
  return [
    text !== null && form(".row", (values) => make({ setText: { node, text: values.get("text") } }),
      field(sentence(element.part), h("textarea", { name: "text", rows: text.split("\n").length, required: true, dir: "auto", onkeydown }, text)),
      h("button.primary", "Set"),
    ),
    KINDS[part] && form(".row", replace, field("Another picture", input("file", { type: "file", accept: PICTURES, required: true })), h("button", "Replace")),
    h("div.row",
      isLoose && [
        does("Smaller", { scale: { node, factor: 0.85 } }),
        does("Larger", { scale: { node, factor: 1.15 } }),
        does(locked ? "Unlock" : "Lock", { lock: { node, locked: !locked } }),
      ],
      part !== "ART" && does("Delete", removal(element)),
    ),
    crop,
  ];
}

/** `handles` goes over the best proof, and `panel` under it. */
export function editor(view, generation, revise) {
  const { id, graph, iterations, best } = generation;
  const { boxes, graph: { canvas } } = iterations[best.number - 1];
  const elements = new Map(graph.elements.map((element) => [element.node, element]));
  const selected = h("div.stack");
  const problem = h("p.problem", { role: "alert" });
  const layer = h("div.handles", { role: "group", "aria-label": "Parts of the design", "aria-describedby": "how-to-edit" });

  function handle({ node, box }) {
    const element = elements.get(node);
    const make = (operation) => revise({ operations: [operation] }, node);
    const label = [sentence(element.part), element.text].filter(Boolean).join(": ");
    const button = h("button.handle", { "aria-label": label, "aria-pressed": "false", "data-node": node, "data-locked": element.locked, style: placed(box, canvas) });

    async function attempt(operation) {
      if (layer.ariaBusy) return;
      layer.ariaBusy = "true";
      fill(problem);
      await make(operation).catch((error) => {
        fill(problem, error.message);
        putBack?.();
        layer.ariaBusy = null;
      });
    }
    const settle = (to, isResized) => attempt(gesture(element, box, to, isResized, canvas));
    const putBack = IN_LIST.has(element.part) ? null : draggable(button, box, canvas, { settle, keepsShape: !FILLS_A_BOX.has(element.part) });

    function select() {
      if (button.ariaPressed === "true") return;
      for (const other of layer.children) other.ariaPressed = other === button;
      fill(selected, panelFor(view, id, element, make));
    }
    button.addEventListener("focus", select);
    button.addEventListener("click", ({ pointerType }) => {
      select();
      // On a phone the keyboard would cover the design that is about to be dragged.
      if (pointerType === "touch" || layer.ariaBusy) return;
      const first = selected.querySelector("textarea, summary");
      first?.focus({ preventScroll: true });
      first?.scrollIntoView({ block: "nearest" });
    });
    button.addEventListener("keydown", ({ key }) => ["Delete", "Backspace"].includes(key) && element.part !== "ART" && attempt(removal(element)));
    return button;
  }

  const area = ({ box }) => box.width * box.height;
  const editable = boxes.filter(({ node, part }) => elements.has(node) && !UNSEEN.has(part));
  fill(layer, editable.toSorted((a, b) => area(b) - area(a)).map(handle));
  const how = matchMedia("(pointer: coarse)").matches
    ? "Tap a part to change it. Then drag it to move it, or its corner to resize it."
    : "Click a part to change it. Drag it to move it, or its corner to resize it. Arrow keys move it, and with Shift resize it.";
  return {
    handles: layer,
    panel: h("div.stack.editor", problem, selected, h("div.row", undoRedo(view, generation), h("p.note", { id: "how-to-edit" }, how))),
    resume: () => [...layer.children].find(({ dataset }) => dataset.node === view.params.get("node"))?.focus({ preventScroll: true }),
  };
}
