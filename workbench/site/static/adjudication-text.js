// Draws the text with its accepted spans, its open conflicts and each version's lane, and reads the mouse.
import { overlaps } from "./adjudication-work.js";

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function drawText(container, work) {
  const { spans, open } = work.state;
  const edges = [work.selection, ...spans, ...work.conflicts, ...work.conflicts.flatMap((one) => one.drawn.flat())];
  const cuts = [...new Set([0, work.characters.length, ...edges.flatMap(({ start, end }) => [start, end])])];
  cuts.sort((one, other) => one - other);
  const [spanAt, conflictAt] = [follower(spans), follower(work.conflicts)];
  const stillOpen = new Set(open);
  const selected = element("span", { className: "selected" });
  const pieces = document.createDocumentFragment();
  for (let index = 1; index < cuts.length; index++) {
    const piece = { start: cuts[index - 1], end: cuts[index] };
    const [span, conflict] = [spanAt(piece), conflictAt(piece)];
    let node = work.wording(piece);
    if (stillOpen.has(conflict)) {
      node = element("span", { className: "open" }, node);
    } else if (span) {
      node = element("span", { className: span.start === piece.start ? "accepted first" : "accepted" }, node);
      node.title = span.label;
      node.style.setProperty("--label", work.sheet.colours[span.label]);
    }
    if (node.dataset) node.dataset.start = piece.start;
    if (conflict) {
      node = element("span", { className: "lanes" }, node);
      node.style.background = lanes(conflict, piece, work.sheet.colours);
    }
    if (piece.start === work.selection.start) pieces.append(selected);
    (overlaps(piece, work.selection) ? selected : pieces).append(node);
  }
  container.style.setProperty("--lanes", work.conflicts.length && work.sheet.versions.length);
  container.replaceChildren(pieces);
}

/** Finds what covers each piece, for pieces and stretches that both come in reading order. */
function follower(stretches) {
  let index = 0;
  return (piece) => {
    while (stretches[index]?.end <= piece.start) index++;
    return stretches[index]?.start <= piece.start ? stretches[index] : undefined;
  };
}

/** A bar for each version that has a span here, with a gap where one ends, and a hairline for each that has none. */
function lanes(conflict, piece, colours) {
  const bars = conflict.drawn.map((spans, lane) => {
    const span = spans.findLast((one) => overlaps(one, piece));
    const colour = span ? colours[span.label] : "#c8ccd0";
    const size = span ? `calc(100% - ${span.end === piece.end ? 2 : 0}px) 3px` : "100% 1px";
    const height = 4 * (conflict.drawn.length - 1 - lane) + (span ? 0 : 1);
    return `linear-gradient(${colour}, ${colour}) left 0 bottom ${height}px / ${size} no-repeat`;
  });
  return bars.join(", ");
}

/** Turn the browser's selection, or a click, into the work's selection. */
export function readMouse(container, work, event) {
  const selection = getSelection();
  if (!container.contains(selection.anchorNode)) return false;
  const range = selection.getRangeAt(0);
  const start = position(container, range.startContainer, range.startOffset);
  const end = position(container, range.endContainer, range.endOffset);
  if (start < end) work.selectRange({ start, end }, event.altKey);
  else if (event.target.dataset?.start) work.selectAt(Number(event.target.dataset.start));
  else work.selectAt(/\S/.test(work.characters[start] ?? "") ? start : start - 1);
  selection.removeAllRanges();
  return true;
}

/** The browser counts UTF-16 units within one node; this counts code points from the start of the text. */
function position(container, node, offset) {
  const before = new Range();
  before.selectNodeContents(container);
  const side = before.comparePoint(node, offset);
  if (side < 0) return 0;
  if (side === 0) before.setEnd(node, offset);
  return Array.from(before.toString()).length;
}
