// The editor: what each key and button does.
import { READING_KEYS, drawPanel, keyedReadings } from "./adjudication-panel.js";
import { drawText, readMouse } from "./adjudication-text.js";
import { Work, fromList, overlaps, sameSpans, toList } from "./adjudication-work.js";

const { sheet, at, suspect, addresses } = JSON.parse(document.querySelector("#given").textContent);
const [text, message, preview, toolbar] = ["#text", "#message", "#like-cases", "#toolbar"].map((id) =>
  document.querySelector(id),
);
const labels = [...document.querySelectorAll("[data-label]")].map((button) => button.dataset.label);
let work = new Work(sheet, suspect);
let steps = Promise.resolve();
let leaving = false;
let searching = false;

class Refusal extends Error {}

async function post(address, body = {}) {
  const token = document.querySelector("meta[name=csrf-token]").content;
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
  let answer;
  try {
    answer = await (await fetch(address, { method: "POST", headers, body: JSON.stringify(body) })).json();
  } catch {
    throw new Refusal("The site did not answer. Your work is still on this page: try again in a moment.");
  }
  if (answer.sheet) {
    const { selection } = work;
    work = Object.assign(new Work(answer.sheet, suspect), { saved: null });
    if (!work.state.open.length) work.select(selection);
  }
  if (answer.error) throw new Refusal(answer.error);
  return answer;
}

function say(words, kind = "success") {
  Object.assign(message, { textContent: words, hidden: !words, className: `alert alert-${kind} mb-0` });
}

function draw() {
  drawText(text, work);
  drawPanel(work);
  document.body.style.setProperty("--toolbar", `${toolbar.offsetHeight}px`);
}

/** Steps run in the order of their keys, so one typed during a save is neither lost nor taken for saved. */
function run(step) {
  if (searching) return;
  steps = steps.then(async () => {
    if (leaving) return;
    say("");
    try {
      await step();
    } catch (error) {
      say(error.message, "danger");
      if (!(error instanceof Refusal)) reportError(error);
    }
    draw();
    text.querySelector(".selected")?.scrollIntoView({ block: "nearest", behavior: "instant" });
  });
}

function choose(reading) {
  const place = work.choice;
  const wasOpen = work.state.open.includes(place);
  work.decide([[place, reading.spans]]);
  work.select(reading.spans.length === 1 ? reading.spans[0] : place);
  if (wasOpen) work.step(work.state.open, 1);
}

async function save() {
  if (work.blank && !confirm("Nobody has labelled this document. Teach the model that it holds no entities?")) {
    throw new Refusal("Not saved. Label it first, or press N to go on.");
  }
  const { decision, stamp } = await post(addresses.save, work);
  Object.assign(work, { stamp, saved: work.state });
  return decision;
}

function goOn(decision) {
  const next = new URL(addresses.next, location);
  if (decision) next.searchParams.set("saved", decision);
  // With unsaved work the browser asks first, and the curator may stay.
  leaving = !work.unsaved;
  location.assign(next);
}

function ruling() {
  if (!work.ruling) throw new Refusal("Decide this conflict first, or select a span.");
  return work.ruling;
}

async function likeCases() {
  const { conflict, spans } = ruling();
  if (!conflict) throw new Refusal("Like cases are found for a conflict that you have settled. Select one first.");
  const precedent = { conflict: [conflict.start, conflict.end], spans: toList(spans) };
  say("Looking for like cases…", "info");
  // A key typed now is meant for a preview that is not there yet, and must not decide a conflict after it.
  searching = true;
  const { html } = await post(addresses.likeCases, { ...precedent, work }).finally(() => (searching = false));
  preview.querySelector(".preview").innerHTML = html;
  say("");
  if (!preview.querySelector("input")) return say("No other open conflict has this wording.", "info");
  preview.returnValue = "";
  preview.showModal();
  await new Promise((closed) => preview.addEventListener("close", closed, { once: true }));
  const ticked = (where) =>
    [...preview.querySelectorAll(`[data-${where}]:checked`)].map((box) => JSON.parse(box.dataset[where]));
  const [here, places] = [ticked("here"), ticked("elsewhere")];
  if (preview.returnValue !== "apply" || !(here.length + places.length)) return;
  const undo = places.length ? (await post(addresses.apply, { ...precedent, places })).undo : null;
  const conflictAt = (start) => work.state.open.find((one) => one.start === start);
  work.decide(here.map(({ start, spans }) => [conflictAt(start), fromList(spans)]), undo);
  if (!work.state.open.includes(work.choice)) work.step(work.state.open, 1);
  say(`Applied: ${here.length} in this document, ${places.length} in others. Press Z to undo.`);
}

async function example() {
  const { conflict, stretch, spans } = ruling();
  const refused =
    conflict?.readings.find((reading) => reading.spans.length)?.spans ??
    fromList(work.sheet.spans).filter((span) => overlaps(span, stretch));
  const keep = spans.length > 0;
  if (!keep && !refused.length) throw new Refusal("Nobody labelled this, so it makes no example.");
  say((await post(addresses.example, { spans: toList(keep ? spans : refused), keep })).message);
}

const actions = {
  likeCases,
  example,
  first: () => (work.choice?.evidence || work.state.open.includes(work.choice)) && choose(work.choice.readings[0]),
  next: (shift) => work.step(shift || !work.state.open.length ? work.conflicts : work.state.open, 1),
  previous: (shift) => work.step(shift || !work.state.open.length ? work.conflicts : work.state.open, -1),
  right: (shift) => work.step(shift ? work.state.spans : work.tokens, 1),
  left: (shift) => work.step(shift ? work.state.spans : work.tokens, -1),
  startLeft: (shift) => work.moveEdge("start", -1, shift),
  startRight: (shift) => work.moveEdge("start", 1, shift),
  endLeft: (shift) => work.moveEdge("end", -1, shift),
  endRight: (shift) => work.moveEdge("end", 1, shift),
  remove() {
    if (work.state.open.includes(work.choice)) choose({ spans: [] });
    else if (work.spansAt(work.selection).length) work.decide([[work.selection, []]]);
  },
  majority() {
    const { majorities } = work;
    if (!majorities.length) return say("No open conflict has a majority.", "info");
    work.decide(majorities);
    if (!work.state.open.includes(work.choice)) work.step(work.state.open, 1);
    say(`Followed the majority in ${majorities.length}. Press Z to undo.`);
  },
  async undo(shift) {
    if (shift) return actions.redo();
    const elsewhere = work.past.at(-1)?.undoElsewhere;
    work.travel(work.past, work.future);
    if (!elsewhere) return;
    work.future = [];
    say((await post(elsewhere)).message);
  },
  redo: () => work.travel(work.future, work.past),
  async save() {
    await save();
    say(work.state.open.length ? "Saved. The open conflicts keep this document in the queue." : "Saved.");
  },
  async finish() {
    const confirmed = suspect && sameSpans(work.spansAt(suspect), fromList(suspect.labelled));
    const savedAlready = !work.unsaved && work.stamp !== sheet.stamp;
    const decision = savedAlready || (confirmed && !work.past.length) ? null : await save();
    if (confirmed) await post(addresses.dismiss);
    goOn(decision);
  },
  skip: () => goOn(),
  help: () => document.querySelector("#help").showModal(),
};

const KEYS = {
  enter: "first",
  arrowdown: "next",
  arrowup: "previous",
  arrowright: "right",
  arrowleft: "left",
  q: "startLeft",
  w: "startRight",
  e: "endLeft",
  r: "endRight",
  x: "remove",
  delete: "remove",
  backspace: "remove",
  l: "likeCases",
  g: "example",
  m: "majority",
  z: "undo",
  y: "redo",
  n: "skip",
  "?": "help",
};
const CONTROL_KEYS = { z: "undo", y: "redo", s: "save", enter: "finish" };

function stepFor(event) {
  const key = event.key.toLowerCase();
  const control = event.ctrlKey || event.metaKey;
  const action = (control ? CONTROL_KEYS : KEYS)[key];
  if (action) return () => actions[action](event.shiftKey);
  if (control) return null;
  // By the key's place, since some layouts need Shift for digits. 0 is the tenth label, as in Label Studio.
  const digit = event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  const label = digit && labels[(Number(digit) + 9) % 10];
  if (label) return () => work.label(label);
  if (![...READING_KEYS].includes(key)) return null;
  return () => {
    const reading = new Map(keyedReadings(work)).get(key);
    if (reading) choose(reading);
  };
}

document.addEventListener("keydown", (event) => {
  const pressesButton = event.key === "Enter" && !event.ctrlKey && !event.metaKey && event.target.closest("button, a");
  const step = !event.altKey && !pressesButton && !document.querySelector("dialog[open]") && stepFor(event);
  if (!step) return;
  event.preventDefault();
  run(step);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const { action, label, reading } = button?.dataset ?? {};
  // After a click of the mouse, Enter should choose a reading again, not press the button once more.
  if (event.detail) button?.blur();
  if (action) run(() => actions[action](event.shiftKey));
  else if (label) run(() => work.label(label));
  else if (reading) run(() => choose(work.choice.readings[reading]));
});

document.addEventListener("mouseup", (event) => {
  if (event.button === 0 && !event.target.closest("button, a") && readMouse(text, work, event)) draw();
});

addEventListener("beforeunload", (event) => work.unsaved && event.preventDefault());
addEventListener("pageshow", () => (leaving = false));

run(() => at !== null && work.selectAt(at));
