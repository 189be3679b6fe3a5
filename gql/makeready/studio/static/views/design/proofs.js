// The proof on the desk with its faults marked, the timeline of iterations, and the reader's notes.

import { gql } from "../../api/client.js";
import { fill, h } from "../../ui/dom.js";
import { colorBar, drawing, placed } from "../../ui/pictures.js";
import { empty, loading } from "../../ui/states.js";
import { count, quotation, sentence, size } from "../../ui/words.js";

export const ITERATION = gql`
fragment Iteration on Iteration {
  id
  number
  action
  passed
  altText
  svg
  graph { family canvas { width height } palette { ground ink emphasis button art } }
  boxes { node part box { x y width height } }
  violations {
    check
    node
    element
    message
    box { x y width height }
    citation { clause quote document { title } version { number } }
  }
}`;

const verdict = ({ passed, violations }) => (passed ? "Passed" : count(violations.length, "fault"));

function progress({ status, intent, iterations }) {
  if (status === "QUEUED") return "Waiting for a worker";
  if (iterations.length) return "Making corrections";
  return intent ? "Setting the type" : "Reading the brief";
}

function proof(iteration, handles) {
  const { canvas, palette, family } = iteration.graph;
  // Faults on one element share its outline, which carries all their numbers.
  const boxOf = ({ box, node }) => box ?? iteration.boxes.find((solved) => solved.node === node)?.box;
  const boxed = iteration.violations.map((fault, index) => ({ box: boxOf(fault), number: index + 1 })).filter(({ box }) => box);
  const outlines = [...Map.groupBy(boxed, ({ box }) => JSON.stringify(box)).values()].map((faults) =>
    h("span.outline", { style: placed(faults[0].box, canvas), "aria-hidden": "true" }, h("span", faults.map(({ number }) => number).join(", "))),
  );
  const inks = new Set([palette.ground, palette.ink, palette.emphasis, palette.button, ...palette.art]);
  return [
    h("div.proof", { style: { "--ratio": canvas.width / canvas.height, "--width": `${canvas.width}px` } }, drawing(iteration.svg, iteration.altText), outlines, handles),
    h("p.slug-line",
      colorBar([...inks]),
      h("span.slug", `Proof ${iteration.number} · ${size(canvas)} · ${sentence(family)}`),
      h("span.stamp", { "data-passed": iteration.passed }, iteration.passed ? "Passed for press" : "Needs correcting"),
    ),
  ];
}

function note({ check, element, message, citation }, index, faults) {
  // The message ends by quoting the clause, which is set apart here.
  const quoted = citation?.document ? message.lastIndexOf(` ${citation.document.title}, version`) : -1;
  return h("li",
    h("strong", sentence(check), element && ` · ${sentence(element)}`),
    h("p", quoted > 0 ? message.slice(0, quoted) : message),
    // Faults in a row that cite one clause share its quotation.
    citation && citation.quote !== faults[index + 1]?.citation?.quote && quotation(citation),
  );
}

function notesOn(iteration, next, origin) {
  return [
    h("p.step", h("span.slug", iteration.number === 1 && origin === "BRIEF" ? "Draft" : "Changed"), iteration.action),
    iteration.passed ? h("p.step", h("span.slug", "Checked"), "Every check passes.") : h("ol.faults", iteration.violations.map(note)),
    next && h("p.step", h("span.slug", "Repair"), next.action),
  ];
}

/** Call `update` whenever the generation changes. It shows the newest proof until the user picks one. `edit` takes an editor. */
export function proofDesk(generation, omissions) {
  const stage = h("div.stage");
  const timeline = h("ol.timeline", { "aria-label": "Iterations" });
  const news = h("p.news", { role: "status" });
  const notes = h("div.notes");
  const tools = h("div");
  let picked = null;
  let shown = null;
  let editing = null;

  function stop(iteration) {
    function onclick() {
      picked = iteration.number;
      update();
    }
    return h("li",
      h("button", { onclick, "data-passed": iteration.passed },
        h("span.mount", drawing(iteration.svg, "")),
        h("span", h("strong", `Proof ${iteration.number}`), " ", h("span.verdict", verdict(iteration))),
      ),
    );
  }

  function update() {
    const { iterations, finishedAt, status, failureReason, best } = generation;
    const number = picked ?? (finishedAt && best ? best.number : iterations.length);
    // Only new stops are added, so one that has the keyboard's focus keeps it.
    timeline.append(...iterations.slice(timeline.children.length).map(stop));
    timeline.querySelectorAll("button").forEach((button, index) => (button.ariaPressed = index + 1 === number));

    shown = iterations[number - 1];
    const editor = number === best?.number ? editing : null;
    fill(tools, editor?.panel);
    const ending = { COMPLETED: `Finished in ${count(iterations.length, "proof")}.`, CANCELLED: "Stopped.", FAILED: `It did not pass. ${failureReason}` };
    fill(news, finishedAt ? ending[status] : shown && `${progress(generation)}…`);
    news.dataset.status = status;
    if (shown) fill(stage, proof(shown, editor?.handles));
    else fill(stage, finishedAt ? empty("No proof was pulled", "Write the brief again to start afresh.") : loading(progress(generation)));
    fill(notes, shown && notesOn(shown, iterations[number], generation.origin));
  }

  function edit(editor) {
    editing = editor;
    update();
  }

  const element = h("section.proofs", { "aria-label": "Proofs" }, stage, tools, omissions, h("div.progress", timeline, news), notes);
  return { element, stage, update, edit, shown: () => shown };
}
