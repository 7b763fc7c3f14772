/** Opens the daemon's socket. The daemon proves that it knows the secret before anything else is sent. */

/** @import { Pairing } from "../shared/pairing-code.js" */
/** @import { DaemonMessage, Status } from "../shared/protocol.js" */
import { api } from "../shared/api.js";

const PROTOCOL_VERSION = 1;
const TIMEOUT_MS = 10_000;

/** Something answered on the port, but it does not know the secret. */
export class WrongSecret extends Error {}
/** Nothing answered on the port. */
export class NoAnswer extends Error {}

/** @param {Uint8Array} bytes */
function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {string} secret
 * @param {string} message
 */
async function hmac(secret, message) {
  const utf8 = new TextEncoder();
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", utf8.encode(secret), algorithm, false, ["sign"]);
  return hex(new Uint8Array(await crypto.subtle.sign(algorithm, key, utf8.encode(message))));
}

function clientName() {
  if ("messenger" in globalThis) return "thunderbird";
  return location.protocol === "moz-extension:" ? "firefox" : "chromium";
}

/**
 * @param {Pairing} pairing
 * @returns {Promise<{ socket: WebSocket, status: Status }>}
 */
export async function openSocket({ port, secret }) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`);
  const nonce = hex(crypto.getRandomValues(new Uint8Array(16)));
  const impostor = new WrongSecret(`The program on port ${port} could not prove that it is your Ghostlight.`);
  /** @type {PromiseWithResolvers<Status>} */
  const { promise, resolve, reject } = Promise.withResolvers();
  let proved = false;

  /** @param {string} frame */
  async function receive(frame) {
    /** @type {DaemonMessage} */
    const message = JSON.parse(frame);
    if (message.type === "status" && proved) return resolve(message);
    if (message.type === "error" && message.code === "protocol_version") {
      return reject(new Error("The extension and the program are of different versions. Update the older one."));
    }
    if (message.type !== "challenge") return reject(impostor);
    const proofOf = (/** @type {string} */ side) => hmac(secret, `${side}:${port}:${nonce}:${message.nonce}`);
    if (message.proof !== (await proofOf("daemon"))) return reject(impostor);
    socket.send(JSON.stringify({ type: "proof", proof: await proofOf("client") }));
    proved = true;
  }

  const { version } = api.runtime.getManifest();
  const hello = { type: "hello", protocol: PROTOCOL_VERSION, nonce, client: clientName(), version };
  const giveUp = () => reject(new NoAnswer("Ghostlight is not running. Run “ghostlight start”."));
  socket.onopen = () => socket.send(JSON.stringify(hello));
  socket.onmessage = ({ data }) => receive(data).catch(() => reject(impostor));
  socket.onclose = giveUp;
  const timer = setTimeout(giveUp, TIMEOUT_MS);
  try {
    return { socket, status: await promise };
  } catch (error) {
    socket.close();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
