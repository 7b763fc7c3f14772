/** Who is speaking in each block of a page. docs/reading.md gives the rules; readers/voices.py does the same steps. */

/** @import { Hint } from "../shared/protocol.js" */
import { BYLINE_DEPTH, CHARACTERS, PATTERNS } from "./rules.js";

/**
 * An element that can hold blocks: those from `first` to before `end`.
 * @typedef {object} Holder
 * @property {string} tag
 * @property {string} classes
 * @property {Holder | null} parent
 * @property {number} depth
 * @property {"article" | "comment" | null} declared
 * @property {number} first
 * @property {number} end
 */

/** @typedef {{ first: number, end: number }} Post */
/** @typedef {"byline" | "name" | null} Credit A name is so weak a sign that it has to open its post. */
/** @typedef {{ text: string, hint?: Hint, box: Holder, credit: Credit }} PlacedBlock */

/**
 * How a block tells who wrote its neighbours.
 * @param {{ text: string, hint?: Hint }} block
 * @param {string} tag
 * @param {string[]} authors The texts that the markup gives as an author or a time.
 * @param {string} link The text of the first link.
 * @returns {Credit}
 */
export function creditOf({ text, hint }, tag, authors, link) {
  if (hint === "code" || tag === "figcaption") return null;
  if (text.length > CHARACTERS.byline) {
    if (tag === "p") return null;
    // A short comment can share one block with its byline.
    if (authors.length && text.slice(0, CHARACTERS.name).includes(authors[0])) return "byline";
    text = text.slice(-CHARACTERS.name - 1);
  }
  if (PATTERNS.sentenceEnd.test(text)) return null;
  if (authors.slice(-1).some((author) => text.includes(author)) || (!hint && PATTERNS.date.test(text))) return "byline";
  return !hint && text.length <= CHARACTERS.name && (text === link || PATTERNS.handle.test(text)) ? "name" : null;
}

/**
 * The voice of each block: that of the innermost post around it.
 * @param {Holder[]} boxes In the order of their start tags.
 * @param {PlacedBlock[]} blocks
 * @returns {Generator<void, string[]>}
 */
export function* findVoices(boxes, blocks) {
  const page = new Page(boxes, blocks);
  const found = [yield* page.declaredPosts(), yield* page.repeatedPosts(true), yield* page.repeatedPosts(false)];
  const posts = [...new Map(found.flat().map((post) => [post.first * (blocks.length + 1) + post.end, post])).values()];
  yield;
  posts.sort((a, b) => a.first - b.first || b.end - a.end);
  /** @type {{ end: number, voice: string }[]} */
  const around = [];
  const voices = [];
  for (let place = 0, opened = 0; place < blocks.length; place++) {
    while (posts[opened]?.first === place) around.push({ end: posts[opened].end, voice: `post ${++opened}` });
    while (around.length && around[around.length - 1].end <= place) around.pop();
    voices.push(around.at(-1)?.voice ?? "");
    yield;
  }
  return voices;
}

/**
 * Its first class up to any number, which is what repeats from post to post.
 * @param {Holder} box
 */
function familyOf({ classes }) {
  return classes.trimStart().split(/[\s\d]/, 1)[0];
}

/**
 * The same for posts that each have a wrapper of their own.
 * @param {Holder} box
 */
function kinshipOf(box) {
  return `${box.depth} ${box.parent?.tag} ${familyOf(box)}`;
}

/** @param {PlacedBlock} block */
function proseLength({ text, hint, credit }) {
  return !hint && text.length > (credit ? CHARACTERS.byline : CHARACTERS.body) ? text.length : 0;
}

/**
 * A measure of any run of blocks, in constant time.
 * @param {PlacedBlock[]} blocks
 * @param {(block: PlacedBlock) => number} measure
 */
function summing(blocks, measure) {
  const totals = [0];
  for (const block of blocks) totals.push(totals[totals.length - 1] + measure(block));
  return (/** @type {Post} */ { first, end }) => totals[end] - totals[first];
}

class Page {
  #boxes;
  #blocks;
  #characters;
  #prose;
  #titles;

  /**
   * @param {Holder[]} boxes
   * @param {PlacedBlock[]} blocks
   */
  constructor(boxes, blocks) {
    this.#boxes = boxes.filter(({ first, end }) => first < end);
    this.#blocks = blocks;
    this.#characters = summing(blocks, ({ text }) => text.length);
    this.#prose = summing(blocks, proseLength);
    this.#titles = summing(blocks, ({ box }) => Number(box.tag === "h1"));
  }

  /**
   * What the markup calls a comment or an article, but for the page's main text.
   * @returns {Generator<void, Post[]>}
   */
  *declaredPosts() {
    const articles = this.#boxes.filter(({ declared }) => declared === "article");
    const siblings = Map.groupBy(articles, ({ parent }) => parent);
    const cousins = Map.groupBy(articles, kinshipOf);
    const titled = Map.groupBy(articles.filter(this.#titles), ({ depth }) => depth);
    const afterTitle = [0, ...this.#blocks.flatMap(({ box }, place) => (box.tag === "h1" ? [place + 1] : []))];
    const posts = this.#boxes.filter(({ declared }) => declared === "comment");
    let mainEnd = Number.POSITIVE_INFINITY;
    for (const box of articles) {
      const isAlone = siblings.get(box.parent)?.length === 1 && cousins.get(kinshipOf(box))?.length === 1;
      const above = { first: afterTitle[this.#titles({ first: 0, end: box.first })], end: box.first };
      const leads = isAlone && 2 * this.#prose(above) < this.#prose(box) && box.end <= mainEnd;
      if (leads || (this.#titles(box) && titled.get(box.depth)?.length === 1)) mainEnd = box.end;
      else posts.push(box);
      yield;
    }
    return posts;
  }

  /**
   * Boxes that have a byline in the same place as their siblings, or as the post that they answer.
   * @param {boolean} leading
   * @returns {Generator<void, Post[]>}
   */
  *repeatedPosts(leading) {
    const shapes = yield* this.#shapes(leading);
    const credited = this.#boxes.filter((box) => shapes.has(box) && !this.#titles(box));
    /** @type {Set<Post>} */
    const posts = new Set();
    for (const group of Map.groupBy(credited, (box) => `${kinshipOf(box)} ${shapes.get(box)}`).values()) {
      if (familyOf(group[0]) && group.filter(this.#prose).length > 1) for (const box of group) posts.add(box);
      yield;
    }
    for (const siblings of Map.groupBy(credited, ({ parent }) => parent).values()) {
      for (const group of Map.groupBy(siblings, (box) => shapes.get(box)).values()) {
        const repeats = group.length > 2 || (group.length === 2 && familyOf(group[0]) === familyOf(group[1]));
        if (group.some(this.#prose)) for (const box of repeats ? group : []) posts.add(box);
        else if (leading) for (const post of this.#betweenBylines(group)) posts.add(post);
        yield;
      }
    }
    /** @type {Map<string | undefined, Holder>} */
    const outermost = new Map();
    for (const box of credited) {
      const outer = outermost.get(shapes.get(box));
      if (!outer || outer.end <= box.first) outermost.set(shapes.get(box), box);
      else if (posts.has(outer) || (familyOf(outer) === familyOf(box) && this.#prose(box))) posts.add(outer).add(box);
      yield;
    }
    return [...posts];
  }

  /**
   * For each box that opens (or closes) with a credit, the tags from the box down to it.
   * @param {boolean} leading
   * @returns {Generator<void, Map<Holder, string>>}
   */
  *#shapes(leading) {
    const shapes = new Map();
    for (let step = 0; step < this.#blocks.length; step++) {
      const place = leading ? step : this.#blocks.length - 1 - step;
      const { credit, box: innermost } = this.#blocks[place];
      if (!credit || (credit === "name" && !leading)) continue;
      const reach = credit === "byline" ? CHARACTERS.reach : 0;
      /** @type {Holder | null} */
      let box = innermost;
      for (let shape = ""; box && !shapes.has(box) && innermost.depth - box.depth < BYLINE_DEPTH; box = box.parent) {
        const between = leading ? { first: box.first, end: place } : { first: place + 1, end: box.end };
        if (this.#characters(between) > reach) break;
        shape = `${box.tag} ${shape}`;
        shapes.set(box, shape);
      }
      yield;
    }
    return shapes;
  }

  /**
   * A thread in which no element holds a post: bylines and bodies take turns, as rows of a table do.
   * @param {Holder[]} bylines
   * @returns {Post[]}
   */
  #betweenBylines(bylines) {
    const { parent } = bylines[0];
    if (bylines.length < 3 || !parent) return [];
    const posts = bylines.map(({ first }, number) => ({ first, end: bylines[number + 1]?.first ?? parent.end }));
    const isCredited = bylines.every(({ first, end }) =>
      this.#blocks.slice(first, end).some(({ credit }) => credit === "byline"),
    );
    return isCredited && 2 * posts.filter(this.#prose).length > posts.length ? posts : [];
  }
}
