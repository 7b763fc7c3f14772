import type { Hint, Kind, PassageResult, TextDocument } from "../shared/protocol.js";

/** Where one document lies in the DOM. */
export interface Scope {
  root: Element;
  kind: Kind;
  /** In a mail, a selector of the elements whose text is quoted or attached. */
  quote?: string;
  /** A selector of further elements to leave out. */
  skip?: string;
}

/** The documents that a frame holds now. It is called again after each change. */
export type Source = () => Scope[];

/** A stretch of a text node that stands unchanged in a block's text. All offsets here count UTF-16 units. */
export interface Piece {
  node: Text;
  /** In the node. */
  offset: number;
  /** In the block's text. */
  start: number;
  length: number;
}

export interface PageBlock {
  /** Made from the text, so that it outlasts a re-rendering. */
  id: string;
  text: string;
  hint?: Hint;
  /** Among the document's blocks. */
  position: number;
  pieces: Piece[];
}

/** A scope's text at one moment. */
export interface Reading {
  document: TextDocument;
  blocks: Map<string, PageBlock>;
  byFirstNode: Map<Text, PageBlock>;
  shadowRoots: ShadowRoot[];
}

export interface Span {
  block: PageBlock;
  start: number;
  end: number;
}

export interface Mark {
  /** The same for the same words in the same place, from one check to the next. */
  key: string;
  passage: PassageResult;
  spans: Span[];
}

/** A rectangle in the viewport's coordinates. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}
