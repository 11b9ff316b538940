export const byId = id => document.getElementById(id);

// Children go in as nodes or as text, never as markup.
function fill(element, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** Leaves the same words alone, or a screen reader would repeat them at each redraw. */
export function say(id, words) {
  if (byId(id).textContent !== words) byId(id).textContent = words;
}

export function duration(millis) {
  if (millis >= 1000) return `${(millis / 1000).toFixed(1)} s`;
  return `${millis.toFixed(millis < 10 ? 2 : 0)} ms`;
}
