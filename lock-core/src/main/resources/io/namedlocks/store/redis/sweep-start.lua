-- Starts a sweep, unless the epoch is missing or in its pause.
local state = call('HMGET', STATE, 'counter', 'pause')
if not state[1] or tonumber(state[2]) > now then return {'0'} end
local counter, sets, deletes, index_adds, index_removals = tonumber(state[1]), {}, {}, {}, {}
