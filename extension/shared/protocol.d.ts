/** The daemon's messages, as daemon/ghostlight/service/protocol.py declares them. */

export type Kind = "page" | "mail";
export type Hint = "quote" | "signature" | "code" | "heading";
export type Reason = "too_short" | "language" | "not_prose";
export type Verdict = "not_checked" | "no_sign" | "possibly_ai" | "likely_ai";
export type Sensitivity = "cautious" | "standard" | "sensitive";
export type Priority = "interactive" | "visible" | "background";
export type State = "downloading" | "loading" | "ready" | "busy" | "paused" | "failed";

export interface Block {
  id: string;
  text: string;
  hint?: Hint;
}

export interface TextDocument {
  blocks: Block[];
  kind: Kind;
}

/** Part of a block's text, in code points. */
export interface TextRange {
  block: string;
  start: number;
  end: number;
}

export interface Options {
  scan?: boolean;
  sensitivity?: Sensitivity;
  selection?: TextRange[];
}

export interface CheckRequest {
  document: TextDocument;
  options: Options;
  priority: Priority;
  visible?: string[];
}

export interface CheckMailRequest {
  type: "check_mail";
  /** An RFC 5322 message in base64. */
  source: string;
  options: Options;
  priority: Priority;
}

export interface Word {
  text: string;
  rank: number;
}

export interface PassageResult {
  index: number;
  ranges: TextRange[];
  verdict: Verdict;
  marked: boolean;
  by_context: boolean;
  reason: Reason | null;
  score: number | null;
  human_rate: number | null;
  scores: Record<string, number> | null;
  words: Word[] | null;
}

/** The 10th, 50th and 90th percentile. */
export type Spread = [number, number, number];

export interface MethodRange {
  human: Spread;
  generated: Spread;
  threshold: number;
}

export interface Status {
  type: "status";
  state: State;
  detail: string | null;
  version: string;
  pack: string;
  device: string | null;
  methods: Record<string, MethodRange>;
}

export type DaemonMessage =
  | Status
  | { type: "challenge"; protocol: number; nonce: string; proof: string }
  | { type: "passages"; id: string; passages: PassageResult[]; total: number }
  | { type: "done"; id: string; verdict: Verdict }
  | { type: "error"; id: string | null; code: string; message: string };
