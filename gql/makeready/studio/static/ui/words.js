// Values as people read them.

import { h } from "./dom.js";

// The API's terms that mean little to a person.
const NAMES = new Map(Object.entries({
  CTA: "Button",
  LEGAL: "Small print",
  CODE: "QR code",
  QR: "QR code",
  ART: "Artwork",
  PARTNER: "Partner's logo",
  UNSATISFIABLE: "Conflicting demands",
  INVALID_GRAPH: "Cannot be drawn",
  MISSING_GLYPH: "Missing letters",
}));

/** TEXT_FIT and tile-mosaic become "Text fit" and "Tile mosaic". */
export function sentence(key) {
  const [, stem, number = ""] = /^(.*?)(-\d+)?$/s.exec(key);
  return `${NAMES.get(stem.toUpperCase()) ?? stem[0].toUpperCase() + stem.slice(1).toLowerCase()}${number}`.replace(/[_-]/g, " ");
}

export const count = (number, noun, plural = `${noun}s`) => `${number.toLocaleString()} ${number === 1 ? noun : plural}`;

export const decimal = (number) => number.toLocaleString(undefined, { maximumFractionDigits: number < 1 ? 2 : 1 });

export const size = ({ width, height }) => `${width} × ${height}`;

export const when = (moment, options = { dateStyle: "medium" }) =>
  h("time", { datetime: moment }, new Date(moment).toLocaleString(undefined, options));

export const status = (value) => h("span.status", { "data-status": value }, sentence(value));

/** The API gives highlights as offsets, so no markup has to be trusted. */
export function highlighted(text, highlights) {
  let done = 0;
  const parts = highlights.map(({ utf16Start, utf16End }) => {
    const start = Math.max(done, utf16Start);
    const before = text.slice(done, start);
    done = Math.max(start, utf16End);
    return [before, h("mark", text.slice(start, done))];
  });
  return [parts, text.slice(done)];
}

export function quotation({ quote, clause, document, version }) {
  const source = [document?.title, clause && `§ ${clause}`, version && `version ${version.number}`].filter(Boolean).join(", ");
  return h("blockquote", { dir: "auto" }, h("p", quote), source && h("cite", source));
}
