-- Makes sure of the epoch: a stretch of time in which one primary has lost no write. It names the server process and the
-- promotion that made it primary. Where either differs, or the epoch is gone, or the caller has seen more than is here, a
-- new one begins: all leases end, and nothing is written until their holders must know that.
-- ARGV, from Epoch.java. Times are in milliseconds, and what the caller or the server does not know is 0 or empty.
local lease, seen, longest_seen = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local process, promotion = ARGV[4], ARGV[5]
-- The latest that the process can have started. The uptime may be rounded up by a second.
local started = now - 1000 * math.max(0, (tonumber(ARGV[6]) or 0) - 1)
local just_started, begin_anew, node, last_write = ARGV[7] == 'true', ARGV[8] == 'true', ARGV[9], tonumber(ARGV[10])

local epoch = call('HMGET', STATE, 'format', 'process', 'promotion', 'counter', 'pause', 'lease', 'began', 'first',
  'replicas', 'addresses', 'confirmed', 'l' .. node, 'w' .. node)
if epoch[1] ~= '1' and call('EXISTS', STATE) == 1 then return redis.error_reply('NOFORMAT ' .. STATE) end
local counter, pause_end, longest_lease = tonumber(epoch[4] or 0), tonumber(epoch[5] or 0), tonumber(epoch[6] or 0)
local began, first_start = math.max(tonumber(epoch[7] or 0), pause_end - longest_lease), epoch[8] == '1'
local replica_count, addresses, confirmed = tonumber(epoch[9] or 0), epoch[9] and epoch[10] or '', tonumber(epoch[11] or 0)
local lease_end = tonumber(epoch[12] or 0)

-- Whether this process can't have had the namespace's keys: by its own account it has never dropped a key.
local function never_lost_a_key()
  local stats, commands = redis.pcall('INFO', 'stats'), redis.pcall('INFO', 'commandstats')
  if type(stats) ~= 'string' or type(commands) ~= 'string' or not find(commands, 'cmdstat_', 1, true) then return false end
  if not find(stats, '\nevicted_keys:0\r') or not find(stats, '\nexpired_keys:0\r') then return false end
  for name in string.gmatch('flushall flushdb swapdb del unlink move rename renamenx migrate restore expire pexpire '
      .. 'expireat pexpireat debug replicaof slaveof cluster|reset config config|resetstat', '%S+') do
    if find(commands, 'cmdstat_' .. name .. ':', 1, true) then return false end
  end
  return true
end

if begin_anew or epoch[2] ~= process or (promotion ~= '' and promotion ~= epoch[3]) or seen > counter
    or (lease_end > now and last_write > tonumber(epoch[13] or 0)) then
  local remnants = call('EXISTS', INDEX, LEASES, EXPIRIES) > 0
  began, first_start, lease_end = now, not epoch[1] and seen == 0 and not remnants, 0
  longest_lease = math.max(lease, longest_seen, longest_lease)
  if epoch[1] then
    for _, each in ipairs(call('ZRANGE', LEASES, 0, -1)) do
      call('HDEL', STATE, 'l' .. each, 'w' .. each)
      call('ZADD', LEASES, 0, each)
    end
  elseif remnants then
    call('UNLINK', INDEX, LEASES, EXPIRIES)
  elseif first_start and promotion == '' and never_lost_a_key() then
    began = just_started and 0 or started -- Any holder had its lease from an earlier process.
  end
  -- A primary that has restarted keeps its replicas. One that was running as a replica of the last epoch's has none yet.
  if promotion ~= '' and epoch[2] ~= process and started < confirmed then replica_count, addresses = 0, '' end
  if begin_anew then confirmed = now end
  pause_end = began + longest_lease > now and began + longest_lease or 0
  -- The counter starts at what the clock will show, in microseconds, when the pause ends, and rises by one for a stamp.
  -- That takes a script more than a microsecond, so it falls behind the clock, and the next epoch starts above it. Should
  -- the clock have gone back, what is known of the old counter counts, with room for stamps that nobody remembers.
  counter = math.max(clock[1] * 1000000 + clock[2] + math.max(0, pause_end - now) * 1000, math.max(counter, seen) + 1000000)
  call('HSET', STATE, 'format', '1', 'process', process, 'promotion', promotion, 'counter', counter, 'pause', pause_end,
    'lease', longest_lease, 'began', began, 'first', first_start and 1 or 0,
    'replicas', replica_count, 'addresses', addresses, 'confirmed', confirmed)
elseif pause_end > now and began + math.max(lease, longest_seen) > pause_end then
  -- The caller knows of a longer lease than the node that began the epoch did.
  longest_lease = math.max(lease, longest_seen, longest_lease)
  pause_end = began + longest_lease
  call('HSET', STATE, 'pause', pause_end, 'lease', longest_lease)
end
