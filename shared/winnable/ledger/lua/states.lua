-- How a job's state follows from what it is owed.

local function open_job(id)
  if OPEN[job_field(id, 'state')] then return end
  call('HSET', job_key(id), 'state', 'queued', 'labels', labels_of(id))
  call('HDEL', job_key(id), 'finished_ms', 'error', 'had_seconds')
  call('SADD', key('open'), id)
end

local function close_job(id, state)
  local before, resumed = unpack(call('HMGET', job_key(id), 'state', 'resumed_ms'))
  if not OPEN[before] then return end
  call('HINCRBY', job_key(id), 'elapsed_ms', resumed and math.max(0, now - resumed) or 0)
  call('HDEL', job_key(id), 'resumed_ms', 'faded_deals', 'faded_ms')
  call('HSET', job_key(id), 'state', state, 'finished_ms', now)
  leave_line(id)
  unbook(id)
  call('SREM', key('open'), id)
  call('SREM', key('sizing'), id)
  call('SREM', key('pilots'), id)
  call('HINCRBY', key('metrics'), 'ended ' .. state, 1)

  local done, problem = unpack(call('HMGET', job_key(id), 'done', 'error'))
  table.insert(ended, {job = id, state = state, deals = tonumber(done or 0), error = problem or nil})
end

-- Brings a job's state, its place in line and its entry up to date. Every change ends with this.
local function settle(id)
  local state, pilot, parked = unpack(call('HMGET', job_key(id), 'state', 'pilot', 'parked'))
  if not OPEN[state] then return end
  book(id)
  local owed, held = exists(job_key(id, 'todo')), exists(job_key(id, 'leases'))
  if owed and state ~= 'cancelling' then return join_line(id) end
  leave_line(id)
  if held then return end

  if not owed and not pilot and not parked then
    close_job(id, 'done')
  elseif state == 'cancelling' or parked then
    close_job(id, 'cancelled')
  else
    call('SADD', key('sizing'), id)
  end
end

-- A solve expires when nobody asks any more. The open ones are also listed by when they would.
local function open_solves_key(solve)
  return key('open', call('HGET', solve, 'lane') or 'singles')
end

local function queue_solve(id, turn)
  local solve = key('solve', id)
  local version, lane = unpack(call('HMGET', solve, 'version', 'lane'))
  call('HSET', solve, 'state', 'queued')
  call('ZADD', line_key(version, lane or 'singles'), turn, id)
  call('ZADD', open_solves_key(solve), now + call('PTTL', solve), id)
  ring_bell(version)
end

local function close_solve(id, state, field, value)
  local solve = key('solve', id)
  if not exists(solve) then return end
  call('HSET', solve, 'state', state, field, value)
  call('ZREM', open_solves_key(solve), id)
  call('DEL', key('solve', id, 'askers'))
end
