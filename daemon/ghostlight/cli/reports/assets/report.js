// Sorts the summary by the column whose heading is clicked. Figures sort largest first.
document.addEventListener("click", ({ target }) => {
  const heading = target instanceof Element ? target.closest("th") : null;
  const body = heading?.closest("table")?.tBodies[0];
  if (!heading || !body) return;
  const sorted = heading.getAttribute("aria-sort");
  const ascending = sorted ? sorted === "descending" : heading.cellIndex === 0;
  const collator = new Intl.Collator(undefined, { numeric: true });
  /** @type {(a: HTMLElement, b: HTMLElement) => number} */
  const compare = (a, b) =>
    a.dataset.order
      ? Number(a.dataset.order) - Number(b.dataset.order)
      : collator.compare(a.textContent.trim(), b.textContent.trim());
  const column = heading.cellIndex;
  const rows = [...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column]) * (ascending ? 1 : -1));
  for (const row of rows) body.append(row);
  for (const other of heading.parentElement?.children ?? []) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
});
