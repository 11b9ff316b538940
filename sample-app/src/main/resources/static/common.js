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

/** Resolves to the JSON answer, or null if there is none. Rejects with the problem's detail. */
export async function call(method, path, parameters = {}, body) {
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, { method, body });
  const text = await response.text();
  const answer = text ? JSON.parse(text) : null;
  if (!response.ok) throw new Error(answer?.detail ?? `The server answered ${response.status}`);
  return answer;
}

/** Runs the work, and shows its failure in an element, or clears that. */
export async function reporting(problemId, work) {
  try {
    await work();
    byId(problemId).textContent = '';
  } catch (failure) {
    byId(problemId).textContent = failure.message;
  }
}

/** Repeats the work, never overlapping, and slowly while the tab is hidden. */
export async function poll(millis, problemId, work) {
  await reporting(problemId, work);
  setTimeout(() => poll(millis, problemId, work), document.hidden ? 2000 : millis);
}

export function duration(millis) {
  if (millis >= 1000) return `${(millis / 1000).toFixed(1)} s`;
  return `${millis.toFixed(millis < 10 ? 2 : 0)} ms`;
}
