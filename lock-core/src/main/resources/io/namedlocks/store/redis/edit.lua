-- The rest of write.lua: edits of any kind.

-- Where the entry after the one at this place starts, or would.
local function end_of(record, at)
  return find(record, ';', at + 1, true) or #record + 1
end

-- The place of each entry, by its ";<id>@".
local function places_in(record)
  local places, at = {}, find(record, ';', 1, true)
  while at do
    places[sub(record, at, (find(record, '@', at, true)))] = at
    at = find(record, ';', at + 1, true)
  end
  return places
end

local function patch(record, from, patched, patches)
  table.sort(patched)
  local pieces = {}
  for i, at in ipairs(patched) do
    pieces[2 * i - 1], pieces[2 * i], from = sub(record, from, at - 1), patches[at], end_of(record, at)
  end
  pieces[#pieces + 1] = sub(record, from)
  return table.concat(pieces)
end

local function apply(field, old, text)
  local old_version, start = read_head(old)
  if not old_version then return 'R?' end
  local expected, before = match(text, '^%d+'), old or ''
  if expected and expected ~= old_version then return 'R' .. before end

  -- Patterns are slow and each new string is a copy, so this searches plainly and builds the record once.
  local alerts_at = find(text, '>', 1, true) or #text
  local put_at = find(text, ';', 1, true) or alerts_at
  local nodes, removed = {}, false

  -- A search for each of many changes would take longer than one pass over the record.
  local places = #text > 2048 and places_in(before)

  -- The record keeps what it has from `start` on, but an entry whose place is in `patched` gets the text in `patches`.
  local patched, patches = {}, {}
  local function place_of(id_mark)
    local at = places and places[id_mark] or not places and find(before, id_mark, start, true)
    return at and at >= start and patches[at] ~= '' and at
  end

  for id in string.gmatch(sub(text, 1, put_at - 1), '<([^<]+)') do
    local at = place_of(';' .. id .. '@')
    if at then
      nodes[match(before, '^[^,]+', at + #id + 2)], removed = true, true
      if at == start then
        start = end_of(before, at)
      else
        patched[#patched + 1], patches[at] = at, ''
      end
    end
  end

  local changed, parts, size, stamp = removed or put_at < alerts_at, {'', ''}, 2, nil
  while put_at < alerts_at do
    local put_end = find(text, ';', put_at + 1, true) or alerts_at
    local put = sub(text, put_at, put_end - 1)
    local id_mark, node = match(put, '^([^@]+@)([^,]+)')
    local at = place_of(id_mark)
    if at then
      if not patches[at] then patched[#patched + 1] = at end
      patches[at] = sub(before, at, find(before, '=', at, true) - 1) .. sub(put, (find(put, '=', 1, true)))
        .. sub(before, find(before, '#', at, true), end_of(before, at) - 1)
    else
      stamp, nodes[node] = next_number(), true
      parts[size + 1], parts[size + 2], parts[size + 3], size = put, '#', stamp, size + 3
      -- The other node may be gone and swept already.
      if node ~= writer and node ~= '-' then later[#later + 1] = {'ZADD', LEASES, 'NX', 0, node} end
    end
    put_at = put_end
  end
  parts[2] = patched[1] and patch(before, start, patched, patches) or sub(before, start)

  local record = changed and save(field, before, parts, stamp, nodes) or before
  if removed and record ~= '' then wake_next(field, record, writer) end
  for node in string.gmatch(sub(text, alerts_at), '>([^>*]+)') do
    if tonumber(call('HGET', STATE, 'l' .. node) or 0) > now then
      index_adds[#index_adds + 1] = '0'
      index_adds[#index_adds + 1] = 'a' .. node .. ' ' .. next_number() .. field
      wake(node, field, record)
    end
  end
  return record
end

for i = 5, count do
  local kind, text = slow[i], ARGV[2 * i - 6]
  if kind then
    if kind ~= GENERAL then text = (kind == REMOVAL and '<' .. match(text, '^;([^@]+)') or text) .. '*' end
    reply[i - 2] = apply(fields[i], values[i], text)
  end
end
commit()
return reply
