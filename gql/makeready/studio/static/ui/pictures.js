// Designs, wireframes and colours.

import { gql } from "../api/client.js";
import { h } from "./dom.js";
import { sentence, size, status } from "./words.js";

export const LAYOUT = gql`
fragment Layout on PatternLayout { width height elements { role x y width height } }`;

export const TILE = gql`
fragment Tile on Generation {
  id
  prompt
  status
  origin
  createdAt
  finishedAt
  intent { canvas { width height } }
  thumbnail(size: 480, expiresIn: 86400) { url }
}`;

/** An SVG in an <img> can run nothing and load nothing. */
export const drawing = (svg, alt) => h("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });

/** The style that puts a box in its place on a canvas of any displayed size. */
export function placed(box, canvas) {
  const across = (value) => `${(100 * value) / canvas.width}%`;
  const down = (value) => `${(100 * value) / canvas.height}%`;
  return { left: across(box.x), top: down(box.y), width: across(box.width), height: down(box.height) };
}

/** Drawn from the boxes, to follow the theme. `Pattern.wireframe` has a ready-made SVG. */
export function wireframe(layout) {
  if (!layout) return h("div.mount", h("span.note", "Words only"));
  const largestFirst = layout.elements.toSorted((a, b) => b.width * b.height - a.width * a.height);
  const label = `Wireframe of ${[...new Set(layout.elements.map(({ role }) => sentence(role).toLowerCase()))].join(", ")}`;
  return h("div.mount",
    h("div.wireframe", { role: "img", "aria-label": label, style: { "--ratio": layout.width / layout.height } },
      largestFirst.map((box) => h("span", { "data-role": box.role, title: sentence(box.role), style: placed(box, layout) })),
    ),
  );
}

export function thumbnail(generation, alt = "") {
  if (generation && !generation.finishedAt) return h("div.mount", h("span.mark.turning"));
  if (!generation?.thumbnail) return h("div.mount", h("span.note", "No proof"));
  return h("div.mount", h("img", { src: generation.thumbnail.url, alt, loading: "lazy" }));
}

export function tile(generation, current = false) {
  const { id, prompt, origin, intent } = generation;
  return h("li",
    h("a.tile", { href: `#/design/${id}`, "aria-current": current && "page" },
      thumbnail(generation, prompt.slice(0, 120)),
      h("span.caption", h("strong", intent ? size(intent.canvas) : "Waiting"), origin !== "BRIEF" && sentence(origin), status(generation.status)),
    ),
  );
}

export const colorBar = (colors) =>
  colors.length > 0 &&
  h("span.color-bar", { role: "img", "aria-label": `Colours: ${colors.join(", ")}` },
    colors.map((color) => h("span", { title: color, style: { "background-color": color } })),
  );
