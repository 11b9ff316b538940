-- After epoch.lua. Keeps the replicas that the primary has had, as "<address>=<state>"; see Replicas.java.
-- Further ARGV: the addresses of those online, changes of state, and when the caller last knew that none had taken over.
local states, listed, online = {}, 0, 0
for address, state in string.gmatch(addresses, '(%S+)=(%S+)') do states[address], listed = state, listed + 1 end
for address in string.gmatch(ARGV[11], '%S+') do
  if not states[address] then listed = listed + 1 end
  if not states[address] or states[address] == 'GONE' then states[address] = 'NEW' end
  online = online + 1
end
-- Nodes of release 0.1.0 keep only the count.
for i = listed + 1, replica_count do states['unknown-' .. i] = 'NEW' end
for address, state in string.gmatch(ARGV[12], '(%S+)=(%S+)') do
  local is_online = find(' ' .. ARGV[11] .. ' ', ' ' .. address .. ' ', 1, true)
  if states[address] and (state == 'REACHED' or not is_online) then states[address] = state ~= 'FORGOTTEN' and state or nil end
end

local known = {}
for address, state in pairs(states) do known[#known + 1] = address .. '=' .. state end
table.sort(known)
replica_count, addresses = math.max(online, math.min(replica_count, #known)), table.concat(known, ' ')
if not begin_anew then confirmed = ARGV[13] == '-1' and 0 or math.max(confirmed, math.min(now, tonumber(ARGV[13]))) end
