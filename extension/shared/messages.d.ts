/** What the extension's own parts say to each other. */

import type { Block, CheckRequest, LeftOut, MethodRange, PassageResult, State, Status } from "./protocol.js";

/** How things stand between the extension and the daemon. */
export interface Link {
  state: State | "connecting" | "offline";
  detail?: string | null;
  /** Offline, but the native host could start the daemon. */
  startable?: boolean;
  status?: Status;
}

export type Methods = Record<string, MethodRange>;

export interface CheckHooks {
  signal?: AbortSignal;
  onPassages?: (passages: PassageResult[], methods: Methods) => void;
  /** Receives a function that names the blocks now in view. */
  onStart?: (show: (visible: string[]) => void) => void;
}

export interface Omissions {
  leftOut: LeftOut;
  /** The shortest text that is judged. */
  fewestWords: number;
}

export interface Answer extends Omissions {
  passages: PassageResult[];
}

/** On a port named "check". Closing the port cancels the check. */
export type CheckCommand =
  { type: "blocks"; blocks: Block[] } | { type: "start"; request: CheckRequest } | { type: "show"; visible: string[] };

export type CheckEvent =
  | { type: "passages"; passages: PassageResult[]; methods: Methods }
  | ({ type: "done" } & Omissions)
  | { type: "error"; code: string; message: string };

/** What the scans of a frame or a tab have found so far. A frame sends it on a port named "frame". */
export interface Summary extends Omissions {
  marks: number;
  /** Marks that "next mark" has not been to. */
  unvisited: number;
  /** The first of the marks. */
  listed: { key: string; opening: string }[];
  judged: number;
  judgedWords: number;
  markedWords: number;
  /** Words of a mail that are not its sender's. */
  quotedWords: number;
  /** Whether a scan was asked for, by the settings or by the user. */
  active: boolean;
  scanning: boolean;
  /** Why the daemon refused the page. */
  problem: string | null;
  /** Known to the top frame alone. */
  page: Page | null;
}

export interface Page {
  /** New for each document. */
  id: string;
  site: string | null;
  isPdf: boolean;
  /** Whether the user chose "Scan now". */
  requested: boolean;
}

/** All that a badge or a popup may say about a tab. It comes on a port named "tab:ID". */
export interface TabState {
  link: Link;
  /** Null where no content script runs. */
  summary: Summary | null;
  loading: boolean;
  isPdf: boolean;
}

/** What the user can ask of a tab's marks. The background finds the frame that is meant. */
export type TabCommand = { type: "next-mark" } | { type: "open-mark"; key: string } | { type: "check-quoted" };

/** To a frame, on its port. */
export type FrameCommand = TabCommand | { type: "close-card" } | { type: "forget-visits" };

/** To the frames of a tab. */
export type TabMessage = { type: "check-selection"; onlyIfFocused: boolean } | { type: "scan" } | { type: "get-pdf" };

/** To the background. */
export type BackgroundMessage =
  | { type: "get-page" }
  | { type: "command"; tabId: number; command: TabCommand }
  | { type: "connect" }
  | { type: "start-daemon" }
  | { type: "check-file"; pdfTabId?: number }
  | { type: "open-window"; request: CheckRequest }
  | { type: "take-request"; ticket: string };
