/** The daemon's messages. tests/extension/test_protocol.py compares them, name by name, with its own declarations. */

export type Kind = "page" | "mail";
export type Hint = "quote" | "signature" | "code" | "heading" | "markdown";
export type Reason = "too_short" | "language" | "not_prose";
export type Omission = Reason | "quoted" | "signature" | "code" | "hidden";
export type Verdict = "not_checked" | "no_sign" | "possibly_ai" | "likely_ai";
export type Sensitivity = "cautious" | "standard" | "sensitive";
export type Priority = "interactive" | "visible" | "background";
export type State = "downloading" | "loading" | "ready" | "busy" | "paused" | "failed";
export type Action = "pause" | "resume" | "reload" | "quit";
export type ErrorCode =
  "bad_request" | "protocol_version" | "too_large" | "queue_full" | "paused" | "engine" | "cancelled";

/** Words that were not judged, by cause. */
export type LeftOut = Partial<Record<Omission, number>>;

export interface Block {
  id: string;
  text: string;
  hint?: Hint | null;
  voice?: string;
}

export interface TextDocument {
  blocks: Block[];
  kind: Kind;
  left_out?: LeftOut;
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
  selection?: TextRange[] | null;
}

export interface Scores {
  spot: number;
  repreguard: number;
  ied: number;
  iegd: number;
}

export interface Word {
  text: string;
  rank: number;
}

export interface Sentence {
  block: string;
  start: number;
  end: number;
  /** In log odds. Above 0 it leans generated, and above 3 strongly so. */
  evidence: number;
}

export interface Wording {
  title: string;
  explanation: string;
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
  scores: Scores | null;
  words: Word[] | null;
  voice: string;
  word_count: number;
  sentences: Sentence[] | null;
  wording: Wording | null;
}

/** The 10th, 50th and 90th percentile. */
export type Spread = [number, number, number];

export interface MethodRange {
  human: Spread;
  generated: Spread;
  threshold: number;
}

export interface SeenClient {
  version: string;
  protocol: number;
}

export interface Hello {
  type: "hello";
  protocol: number;
  nonce: string;
  client?: string;
  version?: string;
}

export interface Proof {
  type: "proof";
  proof: string;
}

export interface Check {
  type: "check";
  id: string;
  document: TextDocument;
  options: Options;
  priority: Priority;
  visible?: string[];
}

export interface CheckMail {
  type: "check_mail";
  id: string;
  /** An RFC 5322 message in base64. */
  source: string;
  options: Options;
  priority: Priority;
}

export interface Show {
  type: "show";
  id: string;
  visible: string[];
}

export interface Cancel {
  type: "cancel";
  id: string;
}

export interface GetStatus {
  type: "get_status";
}

export interface Control {
  type: "control";
  action: Action;
}

export interface Challenge {
  type: "challenge";
  protocol: number;
  nonce: string;
  proof: string;
}

export interface Status {
  type: "status";
  state: State;
  detail: string | null;
  version: string;
  pid: number;
  engine_pid: number | null;
  port: number;
  pack: string;
  device: string | null;
  methods: Record<string, MethodRange>;
  notices: string[];
  clients: Record<string, SeenClient>;
  queued: number;
  requested: boolean;
}

export interface Passages {
  type: "passages";
  id: string;
  passages: PassageResult[];
  total: number;
}

export interface Done {
  type: "done";
  id: string;
  verdict: Verdict;
  share: number;
  left_out: LeftOut;
  fewest_words: number;
  wording: Wording | null;
}

export interface DaemonError {
  type: "error";
  id: string | null;
  code: ErrorCode;
  message: string;
}

export interface OpenFilePage {
  type: "open_file_page";
  id: string;
  name?: string;
  /** Base64. */
  source?: string | null;
}

export interface FilePage {
  type: "file_page";
  id: string;
  url: string;
}

export type ClientMessage = Hello | Proof | Check | CheckMail | Show | Cancel | OpenFilePage | GetStatus | Control;
export type DaemonMessage = Challenge | Status | Passages | Done | FilePage | DaemonError;

/** A check before the connection has given it an id. */
export type CheckRequest = Omit<Check, "type" | "id">;
export type CheckMailRequest = Omit<CheckMail, "id">;
