/** @import { Place } from "../exemptions.js" */

/** Every account and real folder in the order of their names, and a function that names one. */
export async function listPlaces() {
  const accounts = new Map((await messenger.accounts.list()).map(({ id, name }) => [id, name]));
  const folders = await messenger.folders.query({ isVirtual: false, isUnified: false, isTag: false });
  const names = new Map(folders.map(({ accountId, path, name }) => [`${accountId}${path}`, name]));

  /** @param {Place} place */
  function trail({ accountId = "", path }) {
    // A path is not for reading: it has "INBOX" in every language, and IMAP's own encoding of "ö".
    const steps = path.split("/").filter(Boolean);
    const named = steps.map((step, index) => names.get(`${accountId}/${steps.slice(0, index + 1).join("/")}`) ?? step);
    return [accounts.get(accountId) ?? "a removed account", ...named].join(" › ");
  }

  return {
    folders: folders.toSorted((a, b) => trail(a).localeCompare(trail(b))),
    describe: (/** @type {Place} */ place) => (place.path === "/" ? `All of ${trail(place)}` : trail(place)),
  };
}
