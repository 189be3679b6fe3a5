// Forms that show that they are busy, show what was refused, and keep what was typed.

import { fill, h } from "./dom.js";

export const field = (label, control) => h("label.field", h("span", label), control);

export const input = (name, attributes = {}) => h("input", { name, ...attributes });

export const check = (attributes, ...label) => h("label.check", h("input", { type: "checkbox", ...attributes }), h("span", label));

export const submit = (label) => h("button.primary", { type: "submit" }, label);

/** `options` is a list of [value, label]. */
export const select = ({ value: chosen, ...attributes }, options) =>
  h("select", attributes, options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

/** `send(values, element)` gets the FormData. What it throws is shown, and the field that it names is marked, until the next input. */
export function form(classes, send, ...children) {
  const problem = h("p.problem", { role: "alert" });
  const element = h(`form${classes}`, { onsubmit, oninput: forgive }, children, problem);
  function forgive() {
    fill(problem);
    for (const control of element.elements) control.ariaInvalid = null;
  }
  async function onsubmit(event) {
    event.preventDefault();
    // Not `disabled`, which would drop the keyboard's focus.
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    forgive();
    try {
      await send(new FormData(element), element);
    } catch (error) {
      fill(problem, error.message);
      const control = element.elements.namedItem(error.field);
      if (control instanceof HTMLElement) {
        control.ariaInvalid = "true";
        control.closest("details")?.setAttribute("open", "");
        control.focus();
      }
    } finally {
      element.ariaBusy = null;
    }
  }
  return element;
}

/** A lone button with a form's manners. */
export const action = (label, run, attributes = {}) => form(".action", run, h("button", attributes, label));

/** A button for what cannot be undone, which asks first. */
export const finalAction = (verb, what, consequence, run) =>
  action(verb, () => confirm(`${verb} ${what}? ${consequence}`) && run(), { class: "plain", "aria-label": `${verb} ${what}` });
