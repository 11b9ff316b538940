-- Ends leases that have run out, and cleans a bounded number of records. Reply: "1" if there is more to do.
local LIMIT = 250

local ended, fields, listed = {}, {}, {}
local function visit(field)
  if not listed[field] then
    listed[field] = true
    fields[#fields + 1] = field
  end
end

local due = call('ZRANGEBYSCORE', LEASES, '-inf', now, 'LIMIT', 0, LIMIT)
for _, node in ipairs(due) do
  ended[node] = true
  call('HDEL', STATE, 'l' .. node, 'w' .. node)
end
local room = LIMIT
for _, node in ipairs(due) do
  if room == 0 then break end
  local owned = call('ZRANGEBYLEX', INDEX, '[n' .. node .. ' ', '(n' .. node .. '!', 'LIMIT', 0, room)
  call_sliced('ZREM', INDEX, owned)
  for _, member in ipairs(owned) do visit(sub(member, #node + 3)) end
  room = room - #owned
  if room > 0 then
    call('ZREMRANGEBYLEX', INDEX, '[a' .. node .. ' ', '(a' .. node .. '!')
    call('ZREM', LEASES, node)
  end
end
local expired = call('ZRANGEBYSCORE', EXPIRIES, '-inf', now, 'LIMIT', 0, LIMIT)
call_sliced('ZREM', EXPIRIES, expired)
for _, field in ipairs(expired) do visit(field) end

for i, record in ipairs(get_fields(fields)) do
  local _, start = read_head(record)
  if record and start then
    local nodes = {}
    local kept = string.gsub(sub(record, start), ';[^@]+@([^,]+),%+?!?([^=]*)[^;]*', function(node, expiry)
      if ended[node] or (expiry ~= '' and tonumber(expiry) <= now) then
        nodes[node] = true
        return ''
      end
    end)
    if next(nodes) then wake_next(fields[i], save(fields[i], record, {'', kept}, nil, nodes), '-') end
  end
end
if #fields > 0 then commit() end
return {(room == 0 or #due == LIMIT or #expired == LIMIT) and '1' or '0'}
