-- The rest of write.lua: edits of any kind.
local function apply(field, old, text)
  local old_version, before = split(old)
  if not old_version then return 'R?' end
  local expected = match(text, '^%*?(%d+)')
  if expected and expected ~= old_version then return 'R' .. (old or '') end

  local entries, nodes, stamp, changed, removed, alerted = before, {}, nil, false, false, nil
  for kind, part in string.gmatch(text, '([<;>])([^<;>]+)') do
    if kind == ';' then
      local id, node = match(part, '^([^@]+@)([^,]+)')
      local at = find(entries, ';' .. id, 1, true)
      if at then
        entries = sub(entries, 1, find(entries, '=', at, true) - 1) .. sub(part, (find(part, '=', 1, true)))
          .. sub(entries, (find(entries, '#', at, true)))
      else
        stamp = next_number()
        entries = entries .. ';' .. part .. '#' .. stamp
        nodes[node] = true
        -- The other node may be gone and swept already.
        if node ~= writer and node ~= '-' then later[#later + 1] = {'ZADD', LEASES, 'NX', 0, node} end
      end
      changed = true
    elseif kind == '<' then
      local at, last = find(entries, ';' .. part .. '@', 1, true)
      if at then
        nodes[match(entries, '^[^,]+', last + 1)] = true
        local following = find(entries, ';', last, true)
        entries = sub(entries, 1, at - 1) .. (following and sub(entries, following) or '')
        changed, removed = true, true
      end
    elseif tonumber(call('HGET', STATE, 'l' .. part) or 0) > now then
      alerted = alerted or {}
      alerted[#alerted + 1] = part
    end
  end

  local record = changed and save(field, before, entries, stamp, nodes) or old or ''
  if removed and record ~= '' then wake_next(field, record, writer) end
  for i = 1, alerted and #alerted or 0 do
    index_adds[#index_adds + 1] = '0'
    index_adds[#index_adds + 1] = 'a' .. alerted[i] .. ' ' .. next_number() .. field
    wake(alerted[i], field, record)
  end
  return 'A' .. record
end

for i = 5, #fields do
  if not reply[i - 3] then reply[i - 3] = apply(fields[i], values[i], ARGV[2 * i - 6]) end
end
commit()
return reply
