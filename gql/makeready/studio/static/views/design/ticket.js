// The job ticket: how the brief was understood, and the patterns that were retrieved for it.

import { gql } from "../../api/client.js";
import { facts, h, link, section } from "../../ui/dom.js";
import { action } from "../../ui/forms.js";
import { colorBar, wireframe } from "../../ui/pictures.js";
import { sentence, size } from "../../ui/words.js";

export const INTENT = gql`
fragment Intent on Intent {
  canvas { format width height }
  copy { eyebrow headline subhead offer details cta legal }
  topic
  mood
  palette
}`;

export function ticket({ prompt, intent, graph, brandKit, finishedAt }) {
  const understood = intent && [
    ["Size", [size(intent.canvas), intent.canvas.format && `, ${sentence(intent.canvas.format)}`]],
    ...Object.entries(graph?.copy ?? intent.copy).map(([role, words]) => [sentence(role), words?.replaceAll("\n", " / ")]),
    ["Topic", intent.topic],
    ["Mood", intent.mood.join(", ")],
    ["Colours", !brandKit && colorBar(intent.palette)],
    ["Brand kit", brandKit && link(`#/kit/${brandKit.id}`, brandKit.name)],
  ];
  return h("section.slip.ticket",
    h("h2.slug", "Job ticket"),
    h("p.prompt", { dir: "auto" }, prompt),
    understood ? facts(understood) : h("p.note", finishedAt ? "The brief was not read." : "Reading the brief…"),
  );
}

/** The operation that brings back what an omission names. Words that never were a node are added as details. */
function restoring({ text }, { omitted, elements }) {
  const isIt = (element) => (element.text ? element.text.includes(text) : text.toLowerCase().includes(element.part.toLowerCase()));
  const node = (omitted.find(isIt) ?? elements.find((element) => element.text?.includes(text)))?.node;
  return node ? { keep: { node } } : { add: { part: "DETAILS", content: text } };
}

export function leftOut({ omissions, graph, prompt }, revise) {
  function omission(one) {
    const operation = revise && graph && restoring(one, graph);
    // An edit that was refused is listed too, and is nothing to print.
    const canReturn = operation && (operation.keep || prompt.includes(one.text));
    return h("li", h("div", h("q", { dir: "auto" }, one.text), h("p.note", one.reason)), canReturn && action("Put it back", () => revise({ operations: [operation] })));
  }
  return omissions.length > 0 && h("section.slip", h("h2.slug", "Left out"), h("ul.omissions", omissions.map(omission)));
}

export function references({ references }) {
  const reference = ({ pattern, followed, similarity }, index) =>
    h("li",
      wireframe(pattern?.layout),
      h("div",
        h("p.clamped", { title: pattern?.content }, h("strong", `${index + 1}. `), pattern?.content ?? "This pattern has been deleted."),
        h("p.note", followed && h("strong.followed", "Followed", similarity !== null && " · "), similarity !== null && `similarity ${similarity.toFixed(2)}`),
      ),
    );
  return references.length > 0 && section("Patterns retrieved", h("ul.references", references.map(reference)));
}
