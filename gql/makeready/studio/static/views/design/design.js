// One generation, as it is made: its state from a query, kept current by its events.

import { gql } from "../../api/client.js";
import { fill, h, heading, link, section } from "../../ui/dom.js";
import { LAYOUT } from "../../ui/pictures.js";
import { absent, later } from "../../ui/states.js";
import { contactSheet } from "../contact-sheet.js";
import { adding } from "./adding.js";
import { chat } from "./chat.js";
import { editor } from "./editor.js";
import { finishing } from "./finishing.js";
import { ITERATION, proofDesk } from "./proofs.js";
import { reviser } from "./revising.js";
import { INTENT, leftOut, references, ticket } from "./ticket.js";

const REFERENCE = gql`
fragment Reference on PatternReference { followed similarity pattern { content layout { ...Layout } } }
${LAYOUT}`;

const DESIGN = gql`
query Design($id: ID!) {
  generation(id: $id) {
    id
    workspaceId
    prompt
    origin
    status
    finishedAt
    failureReason
    project { id title }
    parent { id }
    brandKit { id name }
    best { number }
    omissions { text reason }
    graph {
      copy { eyebrow headline subhead offer details cta legal }
      items { title detail value section photoId }
      elements { node part parent text locked crop { x y width height } }
      omitted { node part text }
    }
    intent { ...Intent }
    references { ...Reference }
    iterations { ...Iteration }
  }
}
${INTENT}
${REFERENCE}
${ITERATION}`;

const WATCH = gql`
subscription Watch($id: ID!, $after: Int) {
  generationEvents(generationId: $id, after: $after) {
    __typename
    sequence
    ... on IntentReady { intent { ...Intent } }
    ... on PatternsRetrieved { references { ...Reference } }
    ... on IterationVerified { iteration { ...Iteration } }
  }
}
${INTENT}
${REFERENCE}
${ITERATION}`;

export async function design(view) {
  const { generation } = await view.query(DESIGN, { id: view.id });
  if (!generation?.project) throw absent("design");
  view.enter(generation.workspaceId);

  const omissions = h("div.left-out");
  const desk = proofDesk(generation, omissions);
  const job = h("div.job");
  const actions = h("div.stack");
  const title = h("span");
  const additions = h("div");
  const revise = view.can("DESIGNS_WRITE") && reviser(view, generation);
  function show() {
    fill(title, generation.graph?.copy.headline ?? generation.intent?.copy.headline ?? "A new design");
    desk.update();
    fill(omissions, leftOut(generation, generation.finishedAt && revise));
    fill(job, ticket(generation), references(generation));
  }

  function offerActions() {
    fill(actions, finishing(view, generation, desk.shown));
    if (!revise || !generation.finishedAt || !generation.best) return;
    const made = editor(view, generation, revise);
    desk.edit(made);
    fill(additions, adding(view, generation, revise, desk.stage));
    // After the router has put the page in place and moved the focus.
    setTimeout(made.resume);
  }

  // The stream starts from its first event, so it may repeat what the query gave. Applying one twice does no harm.
  function apply({ __typename, intent, references, iteration }) {
    if (__typename === "GenerationStarted") generation.status = "RUNNING";
    if (intent) generation.intent = intent;
    if (references) generation.references = references;
    if (iteration) generation.iterations[iteration.number - 1] = iteration;
    show();
  }

  async function follow() {
    await view.watch(WATCH, { id: view.id }, apply);
    Object.assign(generation, (await view.query(DESIGN, { id: view.id })).generation);
    show();
    offerActions();
  }

  desk.element.append(additions);
  show();
  offerActions();
  if (generation.finishedAt) view.offer(WATCH, { id: view.id });
  else follow().catch(view.fail);

  const { project, parent, origin } = generation;
  const lineage = parent && [" / ", link(`#/design/${parent.id}`, origin === "RESIZE" ? "Before this resize" : "Before this revision")];
  const siblings = section("In this project", later("Fetching the other designs", () => contactSheet(view, project.id, generation.id)));
  return [
    heading([link("#/projects", "Projects"), " / ", h("a.cut", { href: `#/project/${project.id}` }, project.title), lineage], title),
    h("div.desk", desk.element, h("div.finishing", actions, chat(view, generation), siblings), job),
  ];
}
