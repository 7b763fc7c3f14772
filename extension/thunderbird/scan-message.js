/** Scans a message without opening it. The daemon parses it, as it does a mail file. */

/** @import { Message } from "./messenger.js" */
import { daemon } from "../background/connection.js";
import { CheckError } from "../shared/check-error.js";
import { takesScans } from "../shared/link.js";
import { settings } from "../shared/settings.js";
import { isExempt } from "./exemptions.js";
import { sourceOf } from "./messages.js";
import { recordScan } from "./suspects.js";

/** @typedef {"suspect" | "unmarked" | "exempt" | "unreadable"} Outcome */

/** The daemon's answers to an encrypted, broken or huge message, which a second try would not change. */
const REFUSALS = ["bad_request", "too_large"];

/**
 * Whether a scan failed for want of the daemon, and through no fault of the message.
 * @param {unknown} error
 */
export function isDaemonAway(error) {
  return !takesScans(daemon.link) || (error instanceof CheckError && ["offline", "paused"].includes(error.code));
}

/**
 * Rejects where a later try may succeed: the daemon or the mail server is out of reach.
 * @param {Message} message
 * @param {AbortSignal} [signal]
 * @returns {Promise<Outcome>}
 */
export async function scanMessage(message, signal) {
  if (await isExempt(message)) return "exempt";
  const { sensitivity } = await settings.read();
  const source = await sourceOf(message);
  try {
    const options = { scan: true, sensitivity };
    const { passages } = await daemon.check(
      { type: "check_mail", source, options, priority: "background" },
      { signal },
    );
    const marks = passages.filter((passage) => passage.marked).length;
    return (await recordScan(message, marks)) ? "suspect" : "unmarked";
  } catch (error) {
    if (error instanceof CheckError && REFUSALS.includes(error.code)) return "unreadable";
    throw error;
  }
}
