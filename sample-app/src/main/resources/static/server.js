import { say } from './common.js';

/** How long a read may take. An action has no limit, since the server may yet carry it out. */
const PATIENCE = 4000;

/** The server, or its lock store, is out of service. One notice at the top says so for the whole page. */
class Outage extends Error {}

/** Resolves to the JSON answer, or null if there is none. Rejects with the problem's detail. */
export async function call(method, path, parameters = {}, body) {
  const signal = method === 'GET' ? AbortSignal.timeout(PATIENCE) : undefined;
  let response, answer;
  try {
    response = await fetch(`${path}?${new URLSearchParams(parameters)}`, { method, body, signal });
    answer = response.headers.get('Content-Type')?.includes('json') ? await response.json() : null;
  } catch {
    throw new Outage('The server is not answering.');
  }
  if (answer?.code === 'lock-store-unavailable') throw new Outage("The server can't reach its lock store.");
  if (!response.ok) throw new Error(answer?.detail ?? `The server refused, with status ${response.status}.`);
  return answer;
}

/** Runs an action of the user's, and shows its refusal in an element, or clears that. */
export async function reporting(refusalId, action) {
  say(refusalId, '');
  try {
    await action();
  } catch (failure) {
    if (!(failure instanceof Outage)) say(refusalId, failure.message);
  }
}

/** Why each poll that is failing does. */
const failing = new Map();

/** Repeats the work, never overlapping, and slowly while the tab is hidden. */
export async function poll(millis, work) {
  await work().then(() => failing.delete(work), failure => failing.set(work, failure.message));
  const [why] = failing.values();
  say('notice', why ? `${why} The page is out of date, and will catch up by itself. Your text is kept.` : '');
  setTimeout(() => poll(millis, work), document.hidden ? 2000 : millis);
}
