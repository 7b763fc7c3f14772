/**
 * @typedef {object} Pairing
 * @property {number} port
 * @property {string} secret
 */

/**
 * @param {string} code "PORT-SECRET", as `ghostlight pairing-code` prints it.
 * @returns {Pairing | null}
 */
export function parsePairingCode(code) {
  const [, port, secret] = /^(\d{1,5})-(\S+)$/.exec(code.trim()) ?? [];
  return secret && Number(port) > 0 && Number(port) < 65536 ? { port: Number(port), secret } : null;
}
