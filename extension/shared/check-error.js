/** A check that ended without an answer. `code` is one of the protocol's, or "offline". */
export class CheckError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}
