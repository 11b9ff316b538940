-- ARGV: node, write number, then for each edit "k<key>" and its text, whose last character tells its kind:
--   <expected version or nothing>, then any number of <<id> (a removal), ;<entry without its stamp> (a put), ><node> (an alert), and *
--   ;<entry>      a lone put of the writer's own entry, without an expiry
--   ;<entry>?     the same, only on an absent record
--   ;<id>@<node>, a lone unconditional removal
-- Reply: the status; one stamp; and unless every edit was quick, for each edit "Q" for quick, "B" for busy, or the record,
-- after an "R" if the edit was refused. A quick edit has put an entry with that stamp on an absent record, or removed a record's
-- only entry.
--
-- This file is the hot path: taking a free name, and freeing it. Other edits go on to edit.lua, whose functions Lua would
-- otherwise have to build at every call.
local ARGV, byte = ARGV, string.byte
local GENERAL, IF_ABSENT, REMOVAL = 42, 63, 44
local writer, number = ARGV[1], ARGV[2]
local fields, count = {'l' .. writer, 'w' .. writer, 'counter', 'pause', ARGV[3], ARGV[5]}, #ARGV / 2 + 3
for i = 7, count do fields[i] = ARGV[2 * i - 7] end
local values = get_fields(fields)

-- A lease is also the proof of the epoch: neither is lost without the other, and a new epoch ends all leases.
if not values[1] or values[1] + 0 <= now then return {'NO_LEASE'} end
if values[2] and values[2] - number >= 0 then return {'OLD_NUMBER'} end
local paused = values[4] + 0 > now
local counter = values[3] + 1
local stamp = digits(counter)

local sets, deletes, index_adds, index_removals = {fields[2], number, 'counter', stamp, nil, nil}, {}, {}, {}
local owner, head, tail = 'n' .. writer .. ' ', '1:' .. stamp, '#' .. stamp
local s, d, a, reply, slow = 4, 0, 0, {'TAKEN', stamp}, nil
for i = 5, count do
  local field, old, text = fields[i], values[i], ARGV[2 * i - 6]
  local kind, quick = byte(text, -1), false
  if paused or kind == GENERAL then
    quick = false
  elseif kind ~= REMOVAL then
    quick = not old
    if quick then
      sets[s + 1], sets[s + 2] = field, head .. (kind == IF_ABSENT and sub(text, 1, -2) or text) .. tail
      index_adds[a + 1], index_adds[a + 2], index_adds[a + 3], index_adds[a + 4] = '0', field, '0', owner .. field
      s, a = s + 2, a + 4
    end
  elseif old then
    local _, first = find(old, '^1:%d+;')
    local at, last = find(old, text, first, true)
    quick = at and at == first and not find(old, ';', last, true) and not find(old, '!', last, true)
    if quick then
      d = d + 1
      deletes[d], index_removals[2 * d - 1], index_removals[2 * d] = field, field, owner .. field
    end
  end
  if not quick or #reply > 2 then
    for j = #reply + 1, i - 3 do reply[j] = 'Q' end
    reply[i - 2] = quick and 'Q' or paused and 'B' or kind == IF_ABSENT and 'R' .. old or false
    if not reply[i - 2] then
      slow = slow or {}
      slow[i] = kind
    end
  end
end
if not slow then
  write_state(sets, deletes, index_adds, index_removals)
  return reply
end
