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

/** @param {boolean} start Start the daemon even though the user chose Quit. */
export async function findDaemon(start) {
  let failure = new Error(NO_HOST);
  const paired = parsePairingCode((await settings.read()).pairingCode);
  if (paired) {
    try {
      return await openSocket(paired);
    } catch (error) {
      failure = /** @type {Error} */ (error);
    }
  }
  const answer = await api.runtime.sendNativeMessage(NATIVE_HOST, { type: "pair", start }).catch(() => null);
  if (!answer) throw failure;
  if (answer.error) throw new HostRefusal(answer.error);
  return openSocket(answer);
}
