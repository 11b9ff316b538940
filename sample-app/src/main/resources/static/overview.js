import { byId, call, duration, html, poll, reporting } from './common.js';

const SHOWN = 12;

/** The first few items, and a count of the rest. */
const few = (items, draw, more) =>
  [...items.slice(0, SHOWN).map(draw), ...(items.length > SHOWN ? [more(`and ${items.length - SHOWN} more`)] : [])];

const remark = words => html('tr', {}, html('td', { colspan: 3, class: 'remark' }, words));

function drawQueues({ locks, now, node }) {
  const chip = kind => request => {
    const facts = [request.mode === 'SHARED' && 'shared', request.node !== node && request.node,
      duration(Math.max(0, new Date(now) - new Date(request.since))).replace(/\.\d+ ms/, ' ms')];
    return html('span', { class: `chip ${kind}`, title: request.token ? `token ${request.token}` : 'waiting' },
      request.owner, ' ', html('small', {}, facts.filter(Boolean).join(' · ')));
  };
  const cell = (requests, name, kind) => html('td', {},
    ...few(requests.filter(request => request.name === name), chip(kind), words => html('small', {}, words)));
  const names = [...new Set([...locks.held, ...locks.pending].map(request => request.name))].sort();
  const rows = few(names, name =>
    html('tr', {}, html('td', {}, name), cell(locks.held, name, 'holder'), cell(locks.pending, name, 'waiter')), remark);
  byId('queues').tBodies[0].replaceChildren(...(rows.length ? rows : [remark('No lock is held.')]));
}

function drawFigures(figures) {
  const count = (number, kind = '') => html('td', { class: number ? kind : 'zero' }, number.toLocaleString());
  const mean = times => html('td', { class: times.count ? '' : 'zero' }, times.count ? duration(times.meanMillis) : '–');
  byId('figures').tBodies[0].replaceChildren(...figures.map(row => html('tr', {}, html('td', {}, row.name),
    count(row.waits.count), mean(row.waits), count(row.skips), count(row.holds.count), mean(row.holds),
    count(row.deadlocks, 'bad'), count(row.losses, 'bad'))));
}

byId('hold').addEventListener('submit', event => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.target));
  reporting('hold-refusal', () => call('POST', 'holds', { ...fields, user: byId('user').value }));
});

poll(400, 'overview-problem', async () => {
  const overview = await call('GET', 'overview');
  byId('store').textContent = overview.store.toLowerCase();
  byId('node').textContent = overview.node;
  drawQueues(overview);
  drawFigures(overview.figures);
});
