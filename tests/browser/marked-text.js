// Runs in a page, given the overlay's root. It goes by what is drawn, and knows nothing of the extension's ranges.
export default (root, part = "line") => {
  const page = root.ownerDocument;
  const marks = [...root.querySelectorAll(`div:has(> .${part})`)].map((mark) => ({
    lines: [...mark.children].map((line) => line.getBoundingClientRect()),
    words: [],
  }));
  const range = page.createRange();
  const crosses = (box, line) => box.bottom > line.top && box.top < line.bottom;
  const holds = (line, x, y) => x > line.left && x < line.right && y > line.top && y < line.bottom;

  function readText(node) {
    range.selectNodeContents(node);
    const whole = range.getBoundingClientRect();
    const near = marks.filter(({ lines }) => lines.some((line) => crosses(whole, line)));
    for (const word of near.length ? node.data.matchAll(/\S+/g) : []) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const box = [...range.getClientRects()].find(({ width }) => width);
      const isUnder = (line) => box && holds(line, box.left + box.width / 2, box.top + box.height / 2);
      near.find(({ lines }) => lines.some(isUnder))?.words.push(word[0]);
    }
  }

  function visit(node) {
    if (node.nodeType === Node.TEXT_NODE) readText(node);
    else if (node.style?.opacity === "0") return;
    for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes]) visit(child);
  }

  if (marks.length) visit(page.body);
  return marks.sort((a, b) => a.lines[0].top - b.lines[0].top).map(({ words }) => words.join(" "));
};
