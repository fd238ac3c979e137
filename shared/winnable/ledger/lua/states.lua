-- How a job's state follows from what it is owed.

-- A job is new for this many seconds of work, each time that it is opened.
local NEW_SECONDS = 2

local function set_job_path(id, ticket)
  local owner, priority, study = unpack(call('HMGET', job_key(id), 'owner', 'priority', 'study'))
  local queue = owner_queue('jobs', owner) .. '/' .. priority .. (study and '/study:' .. study or '')
  call('HSET', job_key(id), 'path', path_to(queue, ticket, 'job', id))
end

local function open_job(id)
  local state, owner = unpack(call('HMGET', job_key(id), 'state', 'owner'))
  if OPEN[state] then return end
  call('HSET', job_key(id), 'state', 'queued')
  call('HDEL', job_key(id), 'finished_ms', 'error', 'had_seconds')
  call('SADD', key('open'), id)
  if owner then call('SADD', list_key('open', owner), id) end
end

local function close_job(id, state)
  local before, resumed, owner, path, version = unpack(
    call('HMGET', job_key(id), 'state', 'resumed_ms', 'owner', 'path', 'version'))
  if not OPEN[before] then return end
  call('HINCRBY', job_key(id), 'elapsed_ms', resumed and math.max(0, now - resumed) or 0)
  call('HDEL', job_key(id), 'resumed_ms', 'faded_seconds', 'faded_ms', 'notify_tries')
  call('HSET', job_key(id), 'state', state, 'finished_ms', now)
  forget_path(path, version)
  leave_backlog(id)
  call('SREM', key('open'), id)
  if owner then call('SREM', list_key('open', owner), id) end
  call('SREM', key('sizing'), id)
  call('HINCRBY', key('metrics'), 'ended ' .. state, 1)

  local done, problem, url = unpack(call('HMGET', job_key(id), 'done', 'error', 'notify_url'))
  if url then call('ZADD', key('notifications'), now, id) end
  log_event({kind = 'job_' .. state, job = id, deals = tonumber(done or 0)})
  table.insert(ended, {
    job = id, owner = owner or nil, state = state, deals = tonumber(done or 0), error = problem or nil,
  })
end

-- Brings a job's state, its place in the queue and its entry up to date. Every change ends with this.
local function settle(id)
  local state, pilot, parked, path, version, had = unpack(
    call('HMGET', job_key(id), 'state', 'pilot', 'parked', 'path', 'version', 'had_seconds'))
  if not OPEN[state] then return end
  update_backlog(id)
  local owed, held = exists(job_key(id, 'todo')), exists(job_key(id, 'leases'))
  if owed and state ~= 'cancelling' then
    return enqueue(path, version, tonumber(had or 0) < NEW_SECONDS)
  end
  dequeue(path, version)
  if held then return end

  if not owed and not pilot and not parked then
    close_job(id, 'done')
  elseif state == 'cancelling' or parked then
    close_job(id, 'cancelled')
  else
    call('SADD', key('sizing'), id)
  end
end

local function queue_solve(id)
  local solve = key('solve', id)
  local path, version, kind = unpack(call('HMGET', solve, 'path', 'version', 'kind'))
  call('HSET', solve, 'state', 'queued')
  enqueue(path, version, kind == 'singles')
  ring_bell(version)
end

local function close_solve(id, state, field, value)
  local solve = key('solve', id)
  local path, version, kind, keep_seconds = unpack(
    call('HMGET', solve, 'path', 'version', 'kind', 'keep_seconds'))
  if not path then return end
  call('HSET', solve, 'state', state, field, value)
  call('EXPIRE', solve, keep_seconds)
  forget_path(path, version)
  call('ZREM', key('open', kind), id)
  call('DEL', key('solve', id, 'askers'))
end
