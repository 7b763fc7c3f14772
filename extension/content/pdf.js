/** Chromium shows a PDF inside a document of its own, where content scripts run. */

/** In base64 it must fit the 64 MB of one message, both the browser's and the daemon's. */
const LARGEST_BYTES = 45_000_000;

export function isPdf() {
  return document.contentType === "application/pdf";
}

/** The open PDF in base64, from the browser's cache if it is there. Null if it cannot be had. */
export async function readPdf() {
  const response = await fetch(location.href, { cache: "force-cache" });
  const file = await response.blob();
  if (!response.ok || file.size > LARGEST_BYTES) return null;
  const reader = new FileReader();
  reader.readAsDataURL(file.slice());
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  const stem = decodeURIComponent(location.pathname.replace(/.*\/|\.pdf$/gi, ""));
  return { name: `${stem || "document"}.pdf`, source: String(reader.result).split(",")[1] };
}
