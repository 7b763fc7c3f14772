import { api } from "./api.js";
import { onAbort } from "./signals.js";

const FORMAT_VERSION = 1;

/**
 * A versioned record in local storage. Missing or mistyped fields read as their defaults, and fields that
 * another version of the extension wrote are kept.
 * @template {Record<string, unknown>} T
 * @param {string} key
 * @param {T} defaults
 */
export function createStore(key, defaults) {
  /** @param {any} stored */
  function complete(stored) {
    const fields = Object.entries(defaults).map(([name, fallback]) => {
      const value = stored?.[name];
      const fits =
        value !== null && typeof value === typeof fallback && Array.isArray(value) === Array.isArray(fallback);
      return [name, fits ? value : fallback];
    });
    return /** @type {T} */ (Object.fromEntries(fields));
  }

  const load = async () => /** @type {object | undefined} */ ((await api.storage.local.get(key))[key]);

  return {
    read: async () => complete(await load()),

    /** @param {Partial<T> | ((old: T) => Partial<T>)} changes */
    update(changes) {
      const write = async () => {
        const stored = await load();
        const changed = typeof changes === "function" ? changes(complete(stored)) : changes;
        await api.storage.local.set({ [key]: { version: FORMAT_VERSION, ...stored, ...changed } });
      };
      // A content script's locks would be its page's.
      return location.protocol.endsWith("-extension:") ? navigator.locks.request(key, write) : write();
    },

    /**
     * Call `listener` after each change.
     * @param {(now: T, before: T) => void} listener
     * @param {AbortSignal} [signal]
     */
    watch(listener, signal) {
      /** @param {Record<string, chrome.storage.StorageChange>} changes */
      const onChanged = (changes) => {
        if (changes[key]) listener(complete(changes[key].newValue), complete(changes[key].oldValue));
      };
      api.storage.onChanged.addListener(onChanged);
      onAbort(signal, () => api.storage.onChanged.removeListener(onChanged));
    },
  };
}
