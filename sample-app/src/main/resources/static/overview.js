import { byId, duration, html } from './common.js';
import { call, poll, reporting } from './server.js';

const SHOWN = 12;

/** The first few items, and a count of the rest. */
const few = (items, draw, more) =>
  [...items.slice(0, SHOWN).map(draw), ...(items.length > SHOWN ? [more(`and ${items.length - SHOWN} more`)] : [])];

const remark = words => html('tr', {}, html('td', { colspan: 3, class: 'remark' }, words));

/** A shared request without a limit has as many permits as an int can count. */
const modeOf = ({ mode, permits }) => mode === 'SHARED' && (permits < 2 ** 31 - 1 ? `${permits} permits` : 'shared');

function drawQueues({ locks, failures, now, node }) {
  const chip = kind => request => {
    const facts = [modeOf(request), request.node !== node && request.node,
      duration(Math.max(0, new Date(now) - new Date(request.since))).replace(/\.\d+ ms/, ' ms')];
    return html('span', { class: `chip ${kind}`, title: request.token ? `token ${request.token}` : 'waiting' },
      request.owner, ' ', html('small', {}, facts.filter(Boolean).join(' · ')));
  };
  const failed = ({ owner, why }) => html('span', { class: 'chip failed' }, owner, ' ', html('small', {}, why));
  const rows = few([...new Set([...locks.held, ...locks.pending, ...failures].map(request => request.name))].sort(), name => {
    const chips = (requests, draw) => few(requests.filter(request => request.name === name), draw, words => html('small', {}, words));
    return html('tr', {}, html('td', {}, name), html('td', {}, ...chips(locks.held, chip('holder'))),
      html('td', {}, ...chips(locks.pending, chip('waiter')), ...chips(failures, failed)));
  }, remark);
  byId('queues').tBodies[0].replaceChildren(...(rows.length ? rows : [remark('No lock is held.')]));
}

const count = (number, kind = '') => html('td', { class: number ? kind : 'zero' }, number.toLocaleString());
const mean = times => html('td', { class: times.count ? '' : 'zero' }, times.count ? duration(times.meanMillis) : '–');

/** Each cell gets its column's heading, which a narrow screen shows above it. */
function drawFigures(id, rows, cellsOf) {
  const headings = byId(id).tHead.rows[0].cells;
  byId(id).tBodies[0].replaceChildren(...rows.map(row => {
    const cells = cellsOf(row);
    cells.forEach((cell, i) => cell.setAttribute('data-heading', headings[i + 1].textContent));
    return html('tr', {}, html('td', {}, row.name), ...cells);
  }));
}

byId('hold').addEventListener('submit', event => {
  event.preventDefault();
  const { mode, ...fields } = Object.fromEntries(new FormData(event.target));
  const form = new URLSearchParams({ ...fields, [Number(mode) ? 'permits' : 'mode']: mode, user: byId('user').value });
  reporting('hold-refusal', () => call('POST', 'holds', {}, form));
});

poll(400, async () => {
  const overview = await call('GET', 'overview');
  byId('store').textContent = overview.store.toLowerCase();
  byId('node').textContent = overview.node;
  drawQueues(overview);
  drawFigures('figures', overview.figures.locks, row => [count(row.waits.count), mean(row.waits), count(row.timeouts, 'bad'),
    count(row.skips), count(row.holds.count), mean(row.holds), count(row.deadlocks, 'bad'), count(row.losses, 'bad')]);
  drawFigures('rounds', overview.figures.rounds, row =>
    [count(row.runs.count), mean(row.runs), count(row.skips), count(row.failures, 'bad')]);
});
