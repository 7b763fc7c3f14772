/**
 * Create an element. Strings become text nodes, so that no text is ever parsed as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {...(Node | string | false | null | undefined)} children
 */
export function h(tag, attributes = {}, ...children) {
  // The namespace matters in a page that is served as XML.
  const element = /** @type {HTMLElementTagNameMap[Tag]} */ (
    document.createElementNS("http://www.w3.org/1999/xhtml", tag)
  );
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, ...children);
  return element;
}

/**
 * Replace an element's children, leaving out those that are empty.
 * @param {Element} element
 * @param {...(Node | string | false | null | undefined)} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * @param {string} label
 * @param {() => void} onClick
 * @param {Record<string, string>} [attributes]
 */
export function button(label, onClick, attributes = {}) {
  const element = h("button", { type: "button", class: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * The element of one of our own pages that a selector names.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 */
export function find(selector) {
  return /** @type {T} */ (document.querySelector(selector));
}
