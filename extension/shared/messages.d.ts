/** What the extension's own parts say to each other. */

import type { Block, CheckRequest, MethodRange, PassageResult, State, Status } from "./protocol.js";

/** How things stand between the extension and the daemon. */
export interface Link {
  state: State | "connecting" | "offline";
  detail?: string | null;
  /** Offline, but the native host could start the daemon. */
  startable?: boolean;
  status?: Status;
}

export interface CheckHooks {
  signal?: AbortSignal;
  onPassages?: (passages: PassageResult[]) => void;
  /** Receives a function that names the blocks now in view. */
  onStart?: (show: (visible: string[]) => void) => void;
}

export interface Answer {
  passages: PassageResult[];
  methods: Record<string, MethodRange>;
}

/** On a port named "check". Closing the port cancels the check. */
export type CheckCommand =
  { type: "blocks"; blocks: Block[] } | { type: "start"; request: CheckRequest } | { type: "show"; visible: string[] };

export type CheckEvent =
  | { type: "passages"; passages: PassageResult[] }
  | { type: "done"; methods: Answer["methods"] }
  | { type: "error"; code: string; message: string };

/** What a scan has found so far. */
export interface Summary {
  marks: number;
  judged: number;
  /** Whether a scan was asked for, by the settings or by the user. */
  active: boolean;
  scanning: boolean;
  /** Why the daemon refused the page. */
  problem: string | null;
}

/** On a port named "tab", which reaches every frame. */
export interface FrameReport extends Summary {
  frame: string;
  /** Set by the top frame. */
  site: string | null;
  /** Marks after the one opened last. */
  unvisited: number;
}

export interface TabSummary extends Summary {
  site: string | null;
}

/** To the frames of a tab. */
export type TabMessage =
  | { type: "check-selection"; onlyIfFocused: boolean }
  | { type: "scan" }
  | { type: "next-mark"; frame: string; restart: boolean };

/** To the background. */
export type BackgroundMessage =
  | { type: "marks-changed" }
  | { type: "get-site" }
  | { type: "connect" }
  | { type: "start-daemon" }
  | { type: "open-window"; request: CheckRequest }
  | { type: "take-request"; ticket: string };
