-- The rest of write.lua: edits of any kind.
local function apply(field, old, text)
  local old_version, start = read_head(old)
  if not old_version then return 'R?' end
  local expected, before = match(text, '^%d+'), old or ''
  if expected and expected ~= old_version then return 'R' .. before end

  -- Patterns are slow and each new string is a copy, so this searches plainly and builds the record once where it can.
  local alerts_at = find(text, '>', 1, true) or #text
  local put_at = find(text, ';', 1, true) or alerts_at
  local entries, nodes, removed = before, {}, false
  local removals = sub(text, 1, put_at - 1)

  -- A search for each of very many changes would take longer than one pass over the record.
  local present
  if #text * #before > 1e8 then
    local gone = {}
    for id in string.gmatch(removals, '<([^<]+)') do gone[id] = true end
    present, removals = {}, ''
    entries = string.gsub(before, ';([^@]+)@([^,]+)[^;]*', function(id, node)
      if gone[id] then
        nodes[node], removed = true, true
        return ''
      end
      present[id] = true
    end)
  end

  for id in string.gmatch(removals, '<([^<]+)') do
    local at, last = find(entries, ';' .. id .. '@', start, true)
    if at then
      nodes[match(entries, '^[^,]+', last + 1)], removed = true, true
      local following = find(entries, ';', last, true) or #entries + 1
      if at == start then
        start = following
      else
        entries, start = sub(entries, start, at - 1) .. sub(entries, following), 1
      end
    end
  end

  local changed, parts, size, stamp = removed or put_at < alerts_at, {'', sub(entries, start)}, 2, nil
  while put_at < alerts_at do
    local put_end = find(text, ';', put_at + 1, true) or alerts_at
    local put, kept = sub(text, put_at, put_end - 1), parts[2]
    local id_mark, node = match(put, '^([^@]+@)([^,]+)')
    local at = (not present or present[sub(id_mark, 2, -2)]) and find(kept, id_mark, 1, true)
    if at then
      parts[2] = sub(kept, 1, find(kept, '=', at, true) - 1) .. sub(put, (find(put, '=', 1, true)))
        .. sub(kept, (find(kept, '#', at, true)))
    else
      stamp, nodes[node] = next_number(), true
      parts[size + 1], parts[size + 2], parts[size + 3], size = put, '#', stamp, size + 3
      -- The other node may be gone and swept already.
      if node ~= writer and node ~= '-' then later[#later + 1] = {'ZADD', LEASES, 'NX', 0, node} end
    end
    put_at = put_end
  end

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
