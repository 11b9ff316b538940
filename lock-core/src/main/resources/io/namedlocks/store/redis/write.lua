-- ARGV: node, write number, then for each edit "k<key>" and its text: an expected version or nothing, then any number of
--   <<id>  a removal     ;<entry without its stamp>  a put     ><node>  an alert
-- A leading * marks a lone unconditional removal, or a lone put that may go on an absent record, of the writer's own
-- entry without an expiry.
-- Reply: the status, then for each edit its outcome's letter and the record.
--
-- This file is the hot path: taking a free name, and freeing it. Other edits go on to edit.lua, whose functions Lua would
-- otherwise have to build at every call.
local ARGV = ARGV
local writer, number = ARGV[1], ARGV[2]
local fields = {'l' .. writer, 'w' .. writer, 'counter', 'pause', ARGV[3]}
for i = 5, #ARGV, 2 do fields[#fields + 1] = ARGV[i] end
local values = get_fields(fields)

-- A lease is also the proof of the epoch: neither is lost without the other, and a new epoch ends all leases.
if not values[1] or values[1] + 0 <= now then return {'NO_LEASE'} end
if values[2] and values[2] - number >= 0 then return {'OLD_NUMBER'} end
local paused = values[4] + 0 > now
local counter = values[3] + 0

local reply, finished = {'TAKEN', false}, true
local sets, deletes, index_adds, index_removals = {fields[2], number, 'counter', values[3]}, {}, {}, {}
local owner = 'n' .. writer .. ' '
for i = 5, #fields do
  local field, old, text, result = fields[i], values[i], ARGV[2 * i - 6], false
  local put = not old and find(text, ';', 1, true)
  if paused then
    result = 'B'
  elseif put and find(text, '^%*') then
    counter = counter + 1
    local stamp, s, a = format(DIGITS, counter), #sets, #index_adds
    local record = '1:' .. stamp .. sub(text, put) .. '#' .. stamp
    sets[4], sets[s + 1], sets[s + 2] = stamp, field, record
    index_adds[a + 1], index_adds[a + 2], index_adds[a + 3], index_adds[a + 4] = '0', field, '0', owner .. field
    result = 'A' .. record
  elseif old and find(text, '^%*<') then
    local _, first = find(old, '^1:%d+;')
    local _, last = find(old, ';' .. sub(text, 3) .. '@' .. writer .. ',', first, true)
    if first and last and last - first == #text + #writer and not find(old, ';', last, true)
        and not find(old, '!', last, true) then
      local r = #index_removals
      deletes[#deletes + 1], index_removals[r + 1], index_removals[r + 2] = field, field, owner .. field
      result = 'A'
    end
  end
  reply[i - 3], finished = result, finished and result
end
if #fields == 4 then reply[2] = nil end
if finished then
  write_state(sets, deletes, index_adds, index_removals)
  return reply
end
