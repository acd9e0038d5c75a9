/** Help with matching, a sentence at a time. Nothing that it shows counts until it is accepted. */

import { part, plural } from "../dom.js";
import { same } from "../entries.js";
import { overlap, wording } from "../spans.js";
import { check, markedIn } from "./check.js";
import { Column, DIGITS } from "./column.js";
import { freshest, SelectionHelp } from "./fetching.js";
import { idOf, memoryOf } from "./memory.js";

/** @typedef {import("../types").Offer} Offer */
/** @typedef {import("../types").Sentence} Sentence */
/** @typedef {import("../types").Credit} Credit */
/** @typedef {import("../types").Proposal} Proposal */
/** @typedef {import("../types").Offered} Offered */
/** @typedef {import("../types").Shown} Shown */
/** @typedef {import("./column.js").Row} Row */

const REJECT_KEYS = [..."qwerty"];
const QUOTED = 90;

export class MatchHelp {
  /** @type {Offer | undefined} */
  offer;
  failed = false;
  /** The index of the sentence that the lists are about. */
  at = 0;
  /** The words of the suggestion that is pointed at. @type {import("../types").Span[]} */
  pointed = [];

  /** @param {import("../screens/match.js").MatchScreen} screen */
  constructor(screen) {
    const { root, draft, peer } = screen;
    this.screen = screen;
    this.memory = memoryOf(draft.item);
    this.pane = part(root, "help");
    this.pane.hidden = false;
    this.proposed = new Column(part(root, "proposed"), () => screen.focus());
    this.likely = new Column(part(root, "likely"), () => screen.focus());
    this.ranking = new SelectionHelp(draft.item, () => root.isConnected && this.draw());
    peer.onRest = (point) => this.rest(point);
    freshest(draft.item, (offer) => root.isConnected && this.receive(offer));

    const ready = () => Boolean(this.sentence);
    const free = () => ready() && !screen.selection.length;
    /** @type {import("../types").Command[]} */
    this.commands = [
      {
        name: "accept",
        keys: ["Enter"],
        does: "Accept the sentence's suggestions",
        when: ready,
        run: () => this.accept(),
      },
      {
        keys: REJECT_KEYS,
        printed: "q w e r t y",
        does: "Reject one of them, or bring it back",
        when: free,
        run: (key) => this.proposed.press(key),
      },
      {
        keys: DIGITS,
        printed: "1–5",
        does: "Mark a likely SCU, on the selection if there is one",
        when: () => !this.failed,
        run: (key) => this.likely.press(key),
      },
      {
        keys: ["j", "k"],
        does: "Suggestions for the next or previous sentence (or point at it)",
        when: free,
        run: (key) => this.goTo(this.at + (key === "j" ? 1 : -1)),
      },
    ];
  }

  get sentences() {
    return this.offer?.sentences ?? [];
  }

  /** @returns {Sentence | undefined} */
  get sentence() {
    return this.sentences[this.at];
  }

  /** Later suggestions leave alone the sentence in hand, and those that have been worked on. */
  receive(/** @type {Offer | undefined} */ offer) {
    const { screen, sentences: old } = this;
    this.failed = offer?.version !== screen.draft.context.pyramid.version && !this.offer;
    if (offer && offer.version === screen.draft.context.pyramid.version) {
      /** @type {(sentence: Sentence, index: number) => boolean} */
      const inUse = (sentence, index) =>
        index === this.at || this.markedIn(sentence).length > 0 || sentence.proposals.some((p) => this.rejects(p));
      const sentences = offer.sentences.map((fresh, index) =>
        old[index] && inUse(old[index], index) ? old[index] : fresh,
      );
      this.offer = { ...offer, sentences };
      this.memory.learn(offer.rejections ?? []);
      if (!old.length) this.at = Math.max(0, this.nextOpen(0));
    }
    this.pane.dataset.state = this.failed ? "failed" : old.length ? "refreshed" : "ready";
    this.draw();
    if (screen.desk.idle()) screen.advise();
  }

  /** @type {(proposal: Proposal) => Offered} */
  placed = ({ uid, parts, source }) => ({
    uid,
    source,
    sentence: this.sentences.findIndex(({ end }) => end > parts[0].start),
  });

  /** @param {Proposal} proposal */
  rejects(proposal) {
    return Boolean(this.memory.rejections.get(idOf(this.placed(proposal)))?.rejected);
  }

  /** @param {Sentence} sentence */
  markedIn(sentence) {
    return markedIn(this.screen.matches, sentence, this.sentences);
  }

  /** Those whose SCU is not marked in the sentence, rejected or not. @param {Sentence} sentence */
  unmarked(sentence) {
    const marked = this.markedIn(sentence);
    return sentence.proposals.filter(({ uid }) => !marked.includes(uid));
  }

  /** @param {Sentence} sentence */
  open(sentence) {
    return this.unmarked(sentence).filter((proposal) => !this.rejects(proposal));
  }

  /** The first sentence with open proposals from here on, or else from the top; or -1. @param {number} from */
  nextOpen(from) {
    const open = this.sentences.map((sentence) => this.open(sentence).length > 0);
    return open.includes(true, from) ? open.indexOf(true, from) : open.indexOf(true);
  }

  /** @param {number} index */
  goTo(index, scroll = true) {
    if (this.sentences[index]) this.at = index;
    this.pointed = [];
    this.screen.peer.clear();
    this.screen.peer.placeCursor(this.sentence?.start ?? 0);
    this.draw();
    this.screen.advise();
    if (scroll) this.screen.peer.reveal("current");
  }

  /** The pointer has come to rest. A selection that is still to be marked keeps its list. */
  rest(/** @type {number} */ point) {
    const { selection, matches } = this.screen;
    const spent = matches.some(({ contributors }) => contributors.some(({ parts }) => same(parts, selection)));
    const index = this.sentences.findIndex(({ end }) => end >= point);
    if (index >= 0 && index !== this.at && (!selection.length || spent)) this.goTo(index, false);
  }

  accept() {
    const { sentence } = this;
    const { recorded } = this.memory;
    const taken = sentence ? this.open(sentence) : [];
    if (sentence && taken.length) {
      const uids = taken.map(({ uid }) => uid);
      const inView = this.unmarked(sentence).map(this.placed);
      const fresh = inView.filter((each) => uids.includes(each.uid) || !recorded.has(idOf(each)));
      if (!this.screen.credit(taken, this.record(fresh, uids))) return;
    }
    this.goTo(this.nextOpen(this.at + 1));
  }

  /** The sentence stays in hand, since what it does express may be picked next. @param {Proposal} proposal */
  toggle(proposal) {
    this.memory.set(this.placed(proposal), !this.rejects(proposal));
    this.goTo(this.at);
  }

  /** @type {(offered: Offered[], taken: number[]) => Shown[]} */
  record(offered, taken) {
    for (const proposal of offered) this.memory.record(proposal);
    return [...Map.groupBy(offered, ({ source }) => source)].map(([source, group]) => ({
      source,
      offered: group.map(({ uid }) => uid),
      taken: group.map(({ uid }) => uid).filter((uid) => taken.includes(uid)),
    }));
  }

  /** The SCUs that the digits stand for. If a selection's own list fails, its sentence's serves. */
  get listed() {
    const { sentence, ranking } = this;
    if (!this.screen.selection.length) return sentence?.candidates.map(({ uid }) => uid) ?? [];
    if (!ranking.offer || this.failed) return [];
    const own = sentence ? [...sentence.proposals, ...sentence.candidates].map(({ uid }) => uid) : [];
    return ranking.offer.likely ?? [...new Set(own)].slice(0, DIGITS.length);
  }

  /** What was in view when the assessor chose this SCU. @type {(uid: number) => Shown[]} */
  shownFor(uid) {
    const offered = this.listed;
    return offered.length ? [{ source: "likely", offered, taken: offered.filter((each) => each === uid) }] : [];
  }

  /** The proposals that were never accepted, and what came of the check. @returns {Shown[]} */
  shownAtFinish() {
    const { rejected, recorded, queried } = this.memory;
    const passed = [...rejected, ...this.sentences.flatMap((each) => this.open(each).map(this.placed))];
    const left = passed.filter((each) => !recorded.has(idOf(each)));
    const offered = [...queried.keys()];
    const taken = offered.filter((uid) => queried.get(uid) !== this.screen.marksOf(uid).length > 0);
    queried.clear();
    return [...this.record(left, []), ...(offered.length ? [{ source: "check", offered, taken }] : [])];
  }

  /** @returns {import("../types").Action[]} */
  doubts() {
    const { screen, memory } = this;
    if (!this.offer) return [];
    const rejected = memory.rejected.map(({ uid }) => uid);
    const { missed, differences } = check(this.offer, screen.matches, rejected);
    for (const uid of [
      ...missed.map((each) => each.uid),
      ...differences.flatMap((d) => [...d.onlyHere, ...d.onlyThere]),
    ])
      if (!memory.queried.has(uid)) memory.queried.set(uid, screen.marksOf(uid).length > 0);
    /** @type {(uids: number[], how: string) => string[]} */
    const named = (uids, how) => uids.map((uid) => `\nMarked ${how}: ${uid} ${screen.labelOf(uid)}`);
    const slips = differences.flatMap(({ sentence, earlier, onlyHere, onlyThere }) => {
      const what = [...named(onlyHere, "only here"), ...named(onlyThere, "only before")].join("");
      const words = this.quote([{ ...sentence, model: 0 }]);
      const opening = words.length > QUOTED ? `${words.slice(0, QUOTED).replace(/\s\S*$/, "")} …` : words;
      return [
        {
          label: `You judged this sentence differently before:\n“${opening}”${what}`,
          run: () => this.reconsider(sentence, onlyHere, onlyThere),
        },
        {
          label: "Correct the earlier summary instead",
          run: () => screen.desk.open(earlier.item, earlier.sentence),
          aside: true,
        },
      ];
    });
    const gaps = missed.map((guess) => ({
      label: `You may have missed SCU ${guess.uid}: ${screen.labelOf(guess.uid)}\n“${this.quote(guess.parts)}”`,
      run: () => this.propose(guess),
    }));
    return [...slips, ...gaps];
  }

  /** @type {(sentence: Sentence, onlyHere: number[], onlyThere: number[]) => void} */
  reconsider(sentence, onlyHere, onlyThere) {
    for (const each of sentence.proposals)
      if (onlyThere.includes(each.uid) && this.rejects(each)) this.memory.set(this.placed(each), false);
    this.goTo(this.sentences.findIndex(({ start }) => start === sentence.start));
    if (!onlyHere.length) return;
    this.screen.choose(onlyHere[0]);
    this.screen.desk.say(`Press Delete to unmark SCU ${onlyHere[0]}.`);
  }

  /** Put a guess before the assessor, to accept or reject. @param {Credit} guess */
  propose(guess) {
    const index = this.sentences.findIndex((sentence) => overlap(sentence, guess.parts[0]));
    const sentence = this.sentences[index];
    if (!sentence.proposals.some(({ uid }) => uid === guess.uid))
      sentence.proposals.push({ ...guess, source: "proposed" });
    sentence.candidates = sentence.candidates.filter(({ uid }) => uid !== guess.uid);
    this.goTo(index);
  }

  /** @param {import("../types").Part[]} parts */
  quote(parts) {
    return wording({ parts }, [this.screen.peer.passage]);
  }

  /** @returns {import("../types").Mark[]} */
  get marks() {
    const marks = this.sentences.flatMap((sentence) => [
      ...(sentence.earlier ? [{ start: sentence.start, end: sentence.end, tone: "seen", tag: "↺" }] : []),
      ...this.open(sentence).flatMap(({ uid, parts }) =>
        parts.map((span) => ({ ...span, tone: "proposed", tag: `${uid}?` })),
      ),
    ]);
    const current = this.sentence ? [{ start: this.sentence.start, end: this.sentence.end, tone: "current" }] : [];
    return [...marks, ...current, ...this.pointed.map((span) => ({ ...span, tone: "pointed" }))];
  }

  /** What to do next, if that has to do with suggestions. */
  get advice() {
    if (this.sentence && this.open(this.sentence).length)
      return "Reject what is wrong, add what is missing, then press Enter.";
    return this.nextOpen(0) >= 0 ? "Enter goes to the next suggestion." : "";
  }

  /** @type {(uid: number, parts: import("../types").Span[]) => Row["point"]} */
  pointing(uid, parts) {
    return (pointed) => {
      this.pointed = pointed ? parts : [];
      this.screen.picker.peekAt(uid);
      this.screen.markText();
    };
  }

  draw() {
    const { selection } = this.screen;
    this.ranking.follow(this.failed ? [] : selection);
    const index = this.sentences.findIndex(({ end }) => end > selection[0]?.start);
    if (index >= 0) this.at = index;
    if (selection.length) this.pointed = [];
    this.pane.classList.toggle("selecting", selection.length > 0);
    this.drawProposals();
    this.drawLikely();
    this.screen.markText();
  }

  drawProposals() {
    const { sentence, screen } = this;
    const unmarked = sentence ? this.unmarked(sentence) : [];
    /** @type {Row[]} */
    const rows = (sentence?.proposals ?? []).map((proposal, index) => ({
      key: screen.selection.length ? "" : (REJECT_KEYS[index] ?? ""),
      label: `${proposal.uid} ${screen.labelOf(proposal.uid)}`,
      quote: this.quote(proposal.parts),
      verb: this.rejects(proposal) ? "Restore" : "Reject",
      state: !unmarked.includes(proposal) ? "taken" : this.rejects(proposal) ? "rejected" : "",
      run: () => unmarked.includes(proposal) && this.toggle(proposal),
      point: this.pointing(proposal.uid, proposal.parts),
    }));
    const own = sentence?.earlier && sentence.proposals.every(({ source }) => source === "earlier");
    let empty = own ? "You found no SCU in this sentence before." : "Nothing for this sentence. Read it all the same.";
    if (!sentence) empty = this.failed ? "Suggestions are not available just now." : "";
    this.proposed.show(own ? "↺ Your earlier decision" : "Suggested", rows, empty);
    const open = sentence ? this.open(sentence).length : 0;
    part(this.pane, "accept").hidden = this.nextOpen(0) < 0;
    part(this.pane, "verb").textContent = open ? `Accept ${plural(open, "SCU")}` : "Next suggestion";
  }

  drawLikely() {
    const { sentence, screen } = this;
    const { selection } = screen;
    const marked = sentence && !selection.length ? this.markedIn(sentence) : [];
    /** @type {Row[]} */
    const rows = this.listed.map((uid, index) => {
      const guess = selection.length ? undefined : sentence?.candidates[index];
      const taken = marked.includes(uid) || screen.marksOf(uid).some(({ parts }) => same(parts, selection));
      return {
        key: DIGITS[index],
        label: screen.labelOf(uid),
        state: taken ? "taken" : "",
        run: () => (guess && !taken ? screen.credit([guess], this.shownFor(uid)) : screen.pick(uid, false)),
        point: this.pointing(uid, guess?.parts ?? []),
      };
    });
    this.likely.show(selection.length ? "Likely for the selection" : "Might also be in this sentence", rows, "");
  }
}
