-- ARGV: node, write number, then for each edit "k<key>" and its text: an expected version or nothing, then any number of
--   <<id>  a removal     ;<entry without its stamp>  a put     ><node>  an alert
-- Reply: the status, then for each edit its outcome's letter and the record.
local writer, number = ARGV[1], ARGV[2]
local fields = {'l' .. writer, 'w' .. writer, 'counter', 'pause'}
for i = 3, #ARGV, 2 do fields[#fields + 1] = ARGV[i] end
local values = get_fields(fields)

-- A lease is also the proof of the epoch: neither is lost without the other, and a new epoch ends all leases.
if not values[1] or tonumber(values[1]) <= now then return {'NO_LEASE'} end
if values[2] and tonumber(values[2]) >= tonumber(number) then return {'OLD_NUMBER'} end
counter = tonumber(values[3])
local paused = tonumber(values[4]) > now

local function apply(field, old, text)
  local old_version, before = split(old)
  if not old_version then return 'R?' end
  local expected = match(text, '^%d+')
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

local reply = {'TAKEN'}
for i = 5, #fields do
  reply[i - 3] = paused and 'B' or apply(fields[i], values[i], ARGV[2 * i - 6])
end
sets[#sets + 1] = fields[2]
sets[#sets + 1] = number
commit()
return reply
