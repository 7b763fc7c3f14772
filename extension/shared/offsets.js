/** The DOM counts UTF-16 units and the daemon counts code points: they part ways at the first emoji. */

/**
 * @param {string} text
 * @param {number} index
 */
function widthAt(text, index) {
  return (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
}

/**
 * @param {string} text
 * @param {number} units
 */
export function toCodePoints(text, units) {
  let points = 0;
  for (let index = 0; index < units; index += widthAt(text, index)) points++;
  return points;
}

/**
 * @param {string} text
 * @param {number} points
 */
export function toUnits(text, points) {
  let units = 0;
  for (let count = 0; count < points; count++) units += widthAt(text, units);
  return units;
}
