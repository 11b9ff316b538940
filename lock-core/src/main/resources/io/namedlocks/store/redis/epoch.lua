-- Makes sure of the epoch: a stretch of time in which one primary has lost no write. It names the server process and the
-- promotion that made it primary. Where either differs, or the epoch is gone, or its counter is below what the caller has
-- seen, a new one begins: all leases end, and nothing is written until their holders must know that.
-- ARGV: the lease in milliseconds, and the highest number that the caller has seen (0 if it is new).
local lease, seen = tonumber(ARGV[1]), tonumber(ARGV[2])

local function info(section)
  local text = redis.pcall('INFO', section)
  if type(text) ~= 'string' then error({err = 'NOINFO ' .. tostring(text.err)}) end
  return text
end

local server, replication = info('server'), info('replication')
if not find(replication, 'role:master', 1, true) then return redis.error_reply('NOTPRIMARY it is a replica') end
local process = match(server, 'run_id:(%x+)')
-- Redis resets this to zeros when it frees its backlog, which loses nothing.
local promotion = match(replication, 'master_replid2:(0*[1-9a-f]%x*)')
local _, replicas_online = string.gsub(replication, 'state=online', '')

local epoch = call('HMGET', STATE, 'format', 'process', 'promotion', 'counter', 'pause', 'lease', 'replicas')
if epoch[1] ~= '1' and call('EXISTS', STATE) == 1 then return redis.error_reply('NOFORMAT ' .. STATE) end

-- Whether this process can't have had the namespace's keys: by its own account it has never dropped a key.
local function never_lost_a_key()
  if seen > 0 or promotion or call('EXISTS', INDEX, LEASES, EXPIRIES) > 0 then return false end
  local stats, commands = info('stats'), info('commandstats')
  if not find(stats, '\nevicted_keys:0\r') or not find(stats, '\nexpired_keys:0\r') then return false end
  for name in string.gmatch('flushall flushdb swapdb del unlink move rename renamenx migrate restore expire pexpire '
      .. 'expireat pexpireat debug replicaof slaveof cluster|reset config config|resetstat', '%S+') do
    if find(commands, 'cmdstat_' .. name .. ':', 1, true) then return false end
  end
  return true
end

local counter, pause_end = tonumber(epoch[4] or 0), tonumber(epoch[5] or 0)
local longest_lease, replicas = tonumber(epoch[6] or 0), tonumber(epoch[7] or 0)

if epoch[2] ~= process or (promotion and promotion ~= epoch[3]) or seen > counter then
  local pause = math.max(lease, longest_lease)
  if epoch[1] then
    for _, node in ipairs(call('ZRANGE', LEASES, 0, -1)) do
      call('HDEL', STATE, 'l' .. node, 'w' .. node)
      call('ZADD', LEASES, 0, node)
    end
  elseif never_lost_a_key() then
    -- Any holder had its lease from an earlier process. The uptime may be rounded up by a second.
    pause = math.max(0, pause - 1000 * math.max(0, match(server, 'uptime_in_seconds:(%d+)') - 1))
  elseif call('EXISTS', INDEX, LEASES, EXPIRIES) > 0 then
    call('UNLINK', INDEX, LEASES, EXPIRIES)
  end
  -- The counter starts at what the clock will show, in microseconds, when the pause ends, and rises by one for a stamp.
  -- That takes a script more than a microsecond, so it falls behind the clock, and the next epoch starts above it. Should
  -- the clock have gone back, what is known of the old counter counts, with room for stamps that nobody remembers.
  counter = math.max(clock[1] * 1000000 + clock[2] + pause * 1000, math.max(counter, seen) + 1000000)
  pause_end, longest_lease, replicas = pause > 0 and now + pause or 0, lease, replicas_online
  call('HSET', STATE, 'format', '1', 'process', process, 'promotion', promotion or '', 'counter', counter,
    'pause', pause_end, 'lease', lease, 'replicas', replicas)
elseif lease > longest_lease or replicas_online > replicas then
  replicas = math.max(replicas, replicas_online)
  call('HSET', STATE, 'lease', math.max(lease, longest_lease), 'replicas', replicas)
end
