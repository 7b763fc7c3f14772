/**
 * The WebExtension API, which Gecko calls `browser`.
 * @type {typeof chrome}
 */
export const api = Reflect.get(globalThis, "browser") ?? chrome;
