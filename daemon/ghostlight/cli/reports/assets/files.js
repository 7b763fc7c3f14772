// The page for checking files. It lists the files, and hands over each one's bytes when the server asks for them.

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @typedef {{name: string, file: File}} Chosen */
/** @type {Chosen[] | null} Null for the file that the page was opened with. */
let chosen = [];
let report = "";
let isReady = false;

// It never connects again, since another program may have the port by then.
const socket = new WebSocket(`ws://${location.host}/${location.hash.slice(1)}`);

/**
 * @param {"ready" | "working" | "closed"} state
 * @param {string} status
 */
function show(state, status) {
  isReady = state === "ready";
  byId("status").textContent = status;
  byId("choose").disabled = byId("options").disabled = !isReady;
  byId("working").hidden = state !== "working";
  byId("actions").hidden = state === "working" || !report;
}

/** @param {Chosen[] | null} files */
function check(files) {
  if (!isReady || files?.length === 0) return;
  chosen = files;
  showReport("");
  byId("column-choice").hidden = !files?.some(({ name }) => /\.[ct]sv$/i.test(name));
  byId("progress").removeAttribute("value");
  show("working", "Checking");
  const request = {
    files: files?.map(({ name, file }) => ({ name: name.toWellFormed(), size: file.size })) ?? null,
    sensitivity: byId("sensitivity").value,
    scan: byId("scan").checked,
    quoted: byId("quoted").checked,
    column: (!byId("column-choice").hidden && byId("column").value.trim()) || null,
  };
  socket.send(JSON.stringify(request));
}

/** @param {string} html */
function showReport(html) {
  report = html;
  // A frame would do, but browsers keep a frame's source on disk with the session.
  const content = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  document.querySelector("main")?.replaceWith(content ?? document.createElement("main"));
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Chosen[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((...settle) => reader.readEntries(...settle));
    if (!entries.length) return found.flat();
    found.push(...(await Promise.all(entries.map(filesUnder))));
  }
}

socket.onmessage = async ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === "welcome") {
    // Each key works once. The next one lets this tab reload.
    history.replaceState(null, "", `#${message.key}`);
    show("ready", "");
    if (message.has_file) check(null);
  } else if (message.type === "wanted") {
    socket.send((await chosen?.[message.index].file.arrayBuffer().catch(() => null)) ?? "unreadable");
  } else if (message.type === "progress") {
    show("working", message.label);
    if (message.share !== null) byId("progress").setAttribute("value", message.share);
  } else {
    showReport(message.html ?? "");
    show("ready", message.error ? `The check failed: ${message.error}` : "");
  }
};
socket.onclose = () => show("closed", 'This page has ended. Choose "Check a file" again to open a new one.');

byId("choose").onclick = () => byId("picker").click();
byId("picker").onchange = () => {
  check([...(byId("picker").files ?? [])].map((file) => ({ name: file.name, file })));
  byId("picker").value = "";
};
byId("options").onchange = () => check(chosen);
byId("stop").onclick = () => location.reload();
byId("print").onclick = () => print();
byId("save").onclick = () => {
  const href = URL.createObjectURL(new Blob([report], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: "ghostlight-report.html" }).click();
};

// The address holds the key, so links within the report must leave it as it is.
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("main a") : null;
  if (!(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  byId(link.hash.slice(1)).scrollIntoView();
});
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  byId("chooser").classList.toggle("over", isReady);
});
document.addEventListener("dragleave", () => byId("chooser").classList.remove("over"));
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  byId("chooser").classList.remove("over");
  const dropped = [...(event.dataTransfer?.items ?? [])].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : file ? [{ name: file.name, file }] : [];
  });
  try {
    check((await Promise.all(dropped)).flat());
  } catch {
    byId("status").textContent = "The browser could not read that folder. Choose its files instead.";
  }
});
