-- Starts every script. A namespace is four keys under one hash tag, none with a time to live:
--   STATE     hash: the epoch, the counter, "k<key>" records, "l<node>" lease ends, "w<node>" write numbers.
--             They share a key so that no record or lease can be lost without the epoch.
--   INDEX     sorted by text: "k<key>" for scans, "n<node> k<key>" for sweeps, "a<node> <number>k<key>" alerts.
--   LEASES    nodes by the end of their lease. A node stays until all that it left is swept.
--   EXPIRIES  "k<key>" by the earliest expiry in its record.
local STATE, INDEX, LEASES, EXPIRIES = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local call, find, sub, match, format = redis.call, string.find, string.sub, string.match, string.format

-- Lua's own conversion of a number to text keeps only 14 digits.
local DIGITS = '%.0f'

-- Formatting two whole numbers takes a third of the time.
local function digits(number)
  if number < 1e8 then return format('%d', number) end
  local low = number % 1e8
  return format('%d%08d', (number - low) / 1e8, low)
end

local clock = call('TIME')
local now = clock[1] * 1000 + (clock[2] - clock[2] % 1000) / 1000

-- unpack takes about 8,000 values, so long lists go in slices.
local function call_sliced(command, key, list)
  local size = #list
  for from = 1, size, 4000 do
    call(command, key, unpack(list, from, size < from + 4000 and size or from + 3999))
  end
end

local function get_fields(fields)
  if #fields == 0 then return {} end
  local values = call('HMGET', STATE, unpack(fields, 1, #fields < 4000 and #fields or 4000))
  for i = 4001, #fields do values[i] = call('HGET', STATE, fields[i]) end
  return values
end

-- A full Redis refuses only a script's first write, and never a deletion. So this is done whole or not at all, and a
-- release gets through.
local function write_state(sets, deletes, index_adds, index_removals)
  call_sliced('HDEL', STATE, deletes)
  call_sliced('HSET', STATE, sets)
  call_sliced('ZADD', INDEX, index_adds)
  call_sliced('ZREM', INDEX, index_removals)
end
