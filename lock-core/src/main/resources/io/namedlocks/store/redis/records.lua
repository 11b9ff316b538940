-- Changes records. A record is "1:<version>", where 1 is the format, and then its entries, each
--   ;<id>@<node>,[+][!<expiry>]=<payload>#<stamp>
-- No part can hold one of these separators, so a plain search finds an id, a node or an expiry.
-- Changes are gathered in the lists that write_state takes, which the script has declared along with `counter`.
local later = {}

local function next_number()
  counter = counter + 1
  return digits(counter)
end

-- A record's version, and where its entries start; nothing if its format is unknown.
local function read_head(record)
  if not record then return '0', 1 end
  local _, start, version = find(record, '^1:(%d+);')
  return version, start
end

local function wake(node, field, record)
  later[#later + 1] = {'PUBLISH', STATE .. ':' .. node, (#record > 16384 and '*' or record) .. ' ' .. field}
end

local function wake_next(field, record, writer)
  local woken, first = {['-'] = true, [writer] = true}, true
  for node, together in string.gmatch(record, '@([^,]+),(%+?)') do
    if together == '' and not first then return end
    if not woken[node] then
      woken[node] = true
      wake(node, field, record)
    end
    if together == '' then return end
    first = false
  end
end

local function index_node(node, field, before, after)
  if node == '-' then return end
  local mark = '@' .. node .. ','
  local had, has = find(before, mark, 1, true), find(after, mark, 1, true)
  if has and not had then
    index_adds[#index_adds + 1] = '0'
    index_adds[#index_adds + 1] = 'n' .. node .. ' ' .. field
  elseif had and not has then
    index_removals[#index_removals + 1] = 'n' .. node .. ' ' .. field
  end
end

local function index_expiry(field, record)
  local earliest = math.huge
  for expiry in string.gmatch(record, '!([^=]+)') do earliest = math.min(earliest, tonumber(expiry)) end
  later[#later + 1] = earliest < math.huge and {'ZADD', EXPIRIES, earliest, field} or {'ZREM', EXPIRIES, field}
end

-- Replaces the record `before`, and returns the new one. Its entries are in `parts`, whose first place is left for the head.
-- `nodes` holds those whose entries came or went.
local function save(field, before, parts, version, nodes)
  if parts[2] ~= '' or parts[3] then parts[1] = '1:' .. (version or next_number()) end
  local after = table.concat(parts)
  for node in pairs(nodes) do index_node(node, field, before, after) end
  if find(before, '!', 1, true) or find(after, '!', 1, true) then index_expiry(field, after) end
  if after == '' then
    deletes[#deletes + 1] = field
    index_removals[#index_removals + 1] = field
    return ''
  end
  if before == '' then
    index_adds[#index_adds + 1] = '0'
    index_adds[#index_adds + 1] = field
  end
  sets[#sets + 1] = field
  sets[#sets + 1] = after
  return after
end

-- Wake-ups come last, so that nothing is published that was not written.
local function commit()
  sets[#sets + 1] = 'counter'
  sets[#sets + 1] = digits(counter)
  write_state(sets, deletes, index_adds, index_removals)
  for i = 1, #later do
    -- A wake-up is a hint, and an ACL may deny the channel.
    local run = later[i][1] == 'PUBLISH' and redis.pcall or call
    run(unpack(later[i]))
  end
end
