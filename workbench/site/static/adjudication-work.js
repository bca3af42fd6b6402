// The curator's work on one document, with its undo history. Knows nothing of the page.
// Offsets count code points, as on the server, so the text is held as an array of them and never indexed as a string.

export const overlaps = (one, other) => one.start < other.end && other.start < one.end;
export const sameStretch = (one, other) => one.start === other.start && one.end === other.end;
export const fromList = (spans) => spans.map(([start, end, label]) => ({ start, end, label }));
export const toList = (spans) => spans.map(({ start, end, label }) => [start, end, label]);
export const sameSpans = (ones, others) => JSON.stringify(toList(ones)) === JSON.stringify(toList(others));

export class Work {
  constructor(sheet, suspect = null) {
    this.sheet = sheet;
    this.stamp = sheet.stamp;
    this.characters = Array.from(sheet.text);
    this.tokens = sheet.tokens.map(([start, end]) => ({ start, end }));
    this.conflicts = sheet.conflicts.map((conflict) => ({
      ...conflict,
      drawn: conflict.drawn.map(fromList),
      readings: conflict.readings.map((reading) => ({ ...reading, spans: fromList(reading.spans) })),
    }));
    this.suspect = suspect && {
      ...suspect,
      kind: "suspect",
      readings: [
        { spans: fromList(suspect.suggested), note: "suggested" },
        { spans: fromList(suspect.labelled), note: "as labelled" },
      ],
    };
    // Each change makes a new state. `decided` is the stretch of the last decision.
    this.state = { spans: fromList(sheet.spans), open: this.conflicts.filter((one) => one.open), decided: null };
    this.saved = this.state;
    this.past = [];
    this.future = [];
    this.select(this.suspect ?? this.state.open[0] ?? this.state.spans[0] ?? this.tokens[0] ?? { start: 0, end: 0 });
  }

  get unsaved() {
    return this.state !== this.saved;
  }

  get blank() {
    return !this.sheet.versions.length && !this.state.spans.length;
  }

  /** What the selection is part of, if there is a choice to make there. */
  get choice() {
    return [this.suspect, ...this.conflicts].find((one) => one && overlaps(one, this.selection));
  }

  /** The decision that like cases and examples are about: the one at the selection, or the last one made. */
  get ruling() {
    const settledHere = !this.state.open.some((one) => overlaps(one, this.selection));
    const marked = this.choice || this.spansAt(this.selection).length;
    const stretch = settledHere && marked ? this.selection : this.state.decided;
    if (!stretch) return null;
    const conflict = this.conflicts.find((one) => overlaps(one, stretch));
    return { conflict, stretch: conflict ?? stretch, spans: this.spansAt(conflict ?? stretch) };
  }

  /** Each open conflict that has a majority, with its spans. */
  get majorities() {
    return this.state.open.filter((one) => one.hasMajority).map((one) => [one, one.readings[0].spans]);
  }

  wording({ start, end }) {
    return this.characters.slice(start, end).join("");
  }

  spansAt(stretch) {
    return this.state.spans.filter((span) => overlaps(span, stretch));
  }

  toJSON() {
    const open = this.state.open.map(({ start, end }) => [start, end]);
    return { stamp: this.stamp, spans: toList(this.state.spans), open };
  }

  select({ start, end }) {
    this.selection = { start, end };
  }

  /** The open conflict, span, settled conflict or word at a position. */
  selectAt(position) {
    const units = [...this.state.open, ...this.state.spans, ...this.conflicts, ...this.tokens];
    const unit = units.find((one) => overlaps(one, { start: position, end: position + 1 }));
    if (unit) this.select(unit);
  }

  /** Without space at its edges, and widened to whole words unless `exact`. */
  selectRange(range, exact) {
    const words = this.tokens.filter((token) => overlaps(token, range));
    if (!words.length) return;
    const [start, end] = [words[0].start, words.at(-1).end];
    this.select(exact ? { start: Math.max(start, range.start), end: Math.min(end, range.end) } : { start, end });
  }

  /** To the nearest of these stretches in a direction, going round at the end. */
  step(stretches, direction) {
    const { start, end } = this.selection;
    const nearest =
      direction > 0
        ? (stretches.find((one) => one.start >= end) ?? stretches[0])
        : (stretches.findLast((one) => one.end <= start) ?? stretches.at(-1));
    if (nearest) this.select(nearest);
  }

  /** One undoable step: each stretch gets its spans in place of what overlaps it, and conflicts there are settled. */
  decide(choices, undoElsewhere = null) {
    const added = choices.flatMap(([, spans]) => spans);
    const cleared = [...choices.map(([stretch]) => stretch), ...added];
    const untouched = (one) => !cleared.some((stretch) => overlaps(stretch, one));
    // What stood in for an open conflict was not shown as accepted, so it must not outlive the conflict.
    const settled = this.state.open.filter((conflict) => !untouched(conflict));
    const kept = this.state.spans.filter((span) => untouched(span) && !settled.some((one) => overlaps(one, span)));
    this.past.push({ state: this.state, selection: this.selection, undoElsewhere });
    this.future = [];
    this.state = {
      spans: [...kept, ...added].sort((one, other) => one.start - other.start),
      open: this.state.open.filter(untouched),
      decided: choices.length === 1 ? choices[0][0] : this.state.decided,
    };
  }

  label(label) {
    if (this.selection.start < this.selection.end) this.decide([[this.selection, [{ ...this.selection, label }]]]);
  }

  /** Move an edge of the selection, and with it the accepted span that is selected. */
  moveEdge(edge, direction, byCharacter) {
    const now = this.selection[edge];
    const stops = byCharacter
      ? this.characters.flatMap((character, at) => (/\S/.test(character) ? [edge === "start" ? at : at + 1] : []))
      : this.tokens.map((token) => token[edge]);
    const stop = direction > 0 ? stops.find((at) => at > now) : stops.findLast((at) => at < now);
    const moved = { ...this.selection, [edge]: stop };
    if (!(moved.start < moved.end)) return;
    const span = this.state.spans.find((one) => sameStretch(one, this.selection));
    if (span && !this.state.open.some((one) => overlaps(one, span))) this.decide([[span, [{ ...span, ...moved }]]]);
    this.select(moved);
  }

  travel(from, to) {
    const step = from.pop();
    if (!step) return;
    to.push({ state: this.state, selection: this.selection });
    ({ state: this.state, selection: this.selection } = step);
  }
}
