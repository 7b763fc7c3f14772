/** Finds the daemon: by the user's pairing code if there is one, or else through the native host. */

import { api } from "../shared/api.js";
import { parsePairingCode } from "../shared/pairing-code.js";
import { settings } from "../shared/settings.js";
import { openSocket } from "./handshake.js";

const NATIVE_HOST = "org.ghostlight.daemon";
const NO_HOST =
  "The Ghostlight program was not found. Install it and run “ghostlight setup”, or enter a pairing code in the settings.";

/** The native host answered, so asking it to start the daemon may help. */
export class HostRefusal extends Error {}

/**
 * What to do about a daemon that is not running: nothing, start it unless the user chose Quit, or start it even so.
 * @typedef {"look" | "wake" | "start"} Intent
 */

/** @param {Intent} intent */
export async function findDaemon(intent) {
  let failure = new Error(NO_HOST);
  const paired = parsePairingCode((await settings.read()).pairingCode);
  if (paired) {
    try {
      return await openSocket(paired);
    } catch (error) {
      failure = /** @type {Error} */ (error);
    }
  }
  const request = { type: "pair", start: intent === "start", look: intent === "look" };
  const answer = await api.runtime.sendNativeMessage(NATIVE_HOST, request).catch(() => null);
  if (!answer) throw failure;
  if (answer.error) throw new HostRefusal(answer.error);
  return openSocket(answer);
}
