// Draws everything around the text: the readings to choose from, the selection, and the last decision.
import { element } from "./adjudication-text.js";
import { sameSpans, sameStretch } from "./adjudication-work.js";

export const READING_KEYS = "asdfcvb";
const CONTEXT_WORDS = 2;
const KINDS = {
  label: "Labels differ",
  missed: "Not everybody marked this",
  boundary: "Edges differ",
  overlap: "Spans nest or cross",
  undecided: "Left undecided",
  suspect: "Suspect label",
};
const CONFIRMING = "If the label is right, “Save and next” dismisses this suspect for good.";

const part = (selector) => document.querySelector(selector);

export function drawPanel(work) {
  const { open } = work.state;
  const total = work.conflicts.length;
  const progress = open.length ? `${open.length} of ${total} conflicts open` : "no open conflicts";
  part("#progress").textContent = progress + (work.unsaved ? " · not saved" : "");
  part("#remarks").replaceChildren(...work.sheet.remarks.map((remark) => element("li", {}, remark)));
  part("#remarks").hidden = !work.sheet.remarks.length;
  part("#choice").replaceChildren(...choice(work));

  const span = work.state.spans.find((one) => sameStretch(one, work.selection) && !open.includes(work.choice));
  part("#selection p").replaceChildren("Selected: ", ...spelled(work, work.selection, span ? [span] : null));

  const { ruling } = work;
  part("#ruling").hidden = !ruling;
  part("[data-action=likeCases]").hidden = !ruling?.conflict;
  if (ruling) part("#ruling p").replaceChildren("Decided: ", ...spelled(work, ruling.stretch, ruling.spans));

  const majorities = work.majorities.length;
  part("#majority").hidden = !majorities;
  part("#majority button").firstChild.textContent = `Follow the majority in ${majorities} of ${open.length} `;
  part("#lanes").textContent = total
    ? `Yellow is open. The bars under a conflict are, from the top: ${work.sheet.versions.join(", ")}.`
    : "";
  part("[data-action=undo]").disabled = !work.past.length;
}

/** The readings by their keys. Having no label is always x. */
export function keyedReadings(work) {
  const keys = [...READING_KEYS];
  const keyOf = (reading) => (reading.spans.length || reading.note ? (keys.shift() ?? "") : "x");
  return (work.choice?.readings ?? []).map((reading) => [keyOf(reading), reading]);
}

function choice(work) {
  const place = work.choice;
  if (!place) {
    return [element("p", { className: "text-secondary" }, advice(work))];
  }
  const isOpen = work.state.open.includes(place);
  const badge = { className: `badge ms-2 text-bg-${isOpen ? "warning" : "success"}` };
  const state = place.evidence ? "" : element("span", badge, isOpen ? "open" : "settled");
  const rows = keyedReadings(work).map(([key, reading], index) => {
    const row = element(
      "button",
      { type: "button", className: "reading" },
      element("kbd", {}, key),
      element("span", {}, ...aligned(work, place, reading.spans)),
      element("span", { className: "about" }, element("b", {}, labelsOf(reading.spans)), ` · ${support(work, reading)}`),
    );
    row.dataset.reading = index;
    row.ariaPressed = !isOpen && sameSpans(reading.spans, work.spansAt(place));
    return row;
  });
  const evidence = place.evidence ? element("p", { className: "small mb-2" }, place.evidence) : "";
  const hint = place.evidence ? element("p", { className: "small text-secondary" }, CONFIRMING) : "";
  return [element("h2", { className: "h6" }, KINDS[place.kind], state), evidence, ...rows, hint];
}

function advice(work) {
  if (work.blank) return "Nobody has labelled this document. Drag across words and choose a label.";
  return work.state.open.length ? "Press ↓ for the next open conflict." : "Nothing is open. Correct any span, or save.";
}

function support(work, { heldBy = [], partOf = [], note }) {
  const names = work.sheet.versions;
  const holders = [...heldBy.map((at) => names[at]), ...partOf.map((at) => `${names[at]}, in part`)];
  return note ?? (holders.join(", ") || "nobody");
}

const labelsOf = (spans) => spans.map((span) => span.label).join(" + ") || "no label";

/** Every reading of a place shows the same characters, so that their edges can be compared down the list. */
function aligned(work, place, spans) {
  const context = (start, end) => element("span", { className: "context" }, work.wording({ start, end }));
  const first = work.tokens.filter((token) => token.start < place.start).at(-CONTEXT_WORDS)?.start ?? 0;
  const last = work.tokens.filter((token) => token.end > place.end)[CONTEXT_WORDS - 1]?.end ?? work.characters.length;
  const nodes = [context(first, place.start)];
  let position = place.start;
  for (const span of spans) {
    nodes.push(work.wording({ start: position, end: span.start }), marked(work, span));
    position = span.end;
  }
  return [...nodes, work.wording({ start: position, end: place.end }), context(place.end, last)];
}

function spelled(work, stretch, spans) {
  const label = (text) => element("span", { className: "small text-secondary" }, ` ${text} `);
  if (spans?.length) return spans.flatMap((span) => [marked(work, span), label(span.label)]);
  return [`“${work.wording(stretch)}”`, spans ? label("no label") : ""];
}

function marked(work, span) {
  const mark = element("mark", { className: "span" }, work.wording(span));
  mark.style.setProperty("--label", work.sheet.colours[span.label]);
  return mark;
}
