/** @import { Place } from "../exemptions.js" */

/** Every account and real folder, and a function that names one. */
export async function listPlaces() {
  const names = new Map((await messenger.accounts.list()).map(({ id, name }) => [id, name]));
  const folders = await messenger.folders.query({ isVirtual: false, isUnified: false, isTag: false });
  /** @param {Place} place */
  const describe = ({ accountId = "", path }) => {
    const account = names.get(accountId) ?? "A removed account";
    return path === "/" ? `All of ${account}` : `${account}${path.replaceAll("/", " › ")}`;
  };
  /** @param {Place} place */
  const order = ({ accountId = "", path }) => `${names.get(accountId)}${path}`;
  return { folders: folders.toSorted((a, b) => order(a).localeCompare(order(b))), describe };
}
