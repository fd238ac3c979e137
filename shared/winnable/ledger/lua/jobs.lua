-- What the API asks of jobs. Each operation answers with the job as it then is, or a refusal.

-- What a stored deal takes with its share of a block's overhead, rounded up.
local BYTES_A_DEAL = 1.05

-- Kept free for the broker, the leases and a job's tallies.
local SPARE_BYTES = 1048576

local JOB_PARTS = {
  'todo', 'leases', 'ahead', 'outcomes', 'tally', 'crashed', 'decks',
  'shown:won', 'shown:lost', 'shown:unknown', 'shown:hardest',
}

local function view(id, obstacles)
  local job = read_hash(job_key(id))
  if not job.state then return refuse('no_job') end
  job.id, job.now = id, now
  job.crashed = call('ZRANGE', job_key(id, 'crashed'), 0, -1)
  if OPEN[job.state] then
    obstacles = obstacles or {}
    if obstacles[job.version] == nil then obstacles[job.version] = obstacle(job.version) or false end
    job.obstacle = obstacles[job.version]
  end
  return job
end

local function view_all(ids)
  local jobs, obstacles = {}, {}
  for index, id in ipairs(ids) do jobs[index] = view(id, obstacles) end
  return jobs
end

-- Refuses work that would not fit beside what the open jobs are still going to store.
local function lack_of_room(id, deals, bytes, max_open)
  if call('SISMEMBER', key('open'), id) == 0 and call('SCARD', key('open')) >= max_open then
    return refuse('too_many_jobs', {limit = max_open})
  end
  local free = free_memory()
  if not free then return nil end
  for _, other in ipairs(call('SMEMBERS', key('open'))) do
    if other ~= id then free = free - deals_owed(other) * BYTES_A_DEAL end
  end
  local room = math.floor((free - SPARE_BYTES - bytes) / BYTES_A_DEAL)
  if room < deals then return refuse('no_room', {room = math.max(room, 0), deals = deals}) end
end

local function start_work(id)
  open_job(id)
  settle(id)
  ring_bell(job_field(id, 'version'))
  return view(id)
end

local function grow(id, deals)
  local before = tonumber(job_field(id, 'deals') or 0)
  if deals > before then
    owe(id, {start = before, stop = deals})
    call('HSET', job_key(id), 'deals', deals)
  end
end

function op.create(args, decks)
  local id = args.id
  if exists(job_key(id)) then return view(id) end
  local promise = args.idempotency and key('idempotency', args.idempotency)
  local earlier = promise and read_hash(promise).job
  if earlier and exists(job_key(earlier)) then
    if call('HGET', promise, 'request') ~= args.request then return refuse('key_reused') end
    return view(earlier)
  end
  local refusal = lack_of_room(id, args.deals, #decks, args.max_open)
  if refusal then return refusal end

  stamp_format()
  call('ZADD', key('jobs'), call('INCR', key('sequence')), id)
  call('HSET', job_key(id), 'spec', args.spec, 'version', args.version,
    'max_nodes', args.max_nodes, 'created_ms', now)
  if args.pilot then call('HSET', job_key(id), 'pilot', 1) end
  if #decks > 0 then call('SET', job_key(id, 'decks'), decks) end
  if promise then
    call('HSET', promise, 'job', id, 'request', args.request)
    call('EXPIRE', promise, args.idempotency_seconds)
  end
  grow(id, args.deals)
  return start_work(id)
end

function op.get(args)
  return view(args.id)
end

function op.list(args)
  local below = args.cursor and '(' .. args.cursor or '+inf'
  local ids = call('ZREVRANGEBYSCORE', key('jobs'), below, '-inf', 'LIMIT', 0, args.limit + 1)
  local page = {total = call('ZCARD', key('jobs'))}
  if #ids > args.limit then
    table.remove(ids)
    page.next_cursor = call('ZSCORE', key('jobs'), ids[#ids])
  end
  page.jobs = view_all(ids)
  return page
end

function op.list_open()
  return {jobs = view_all(call('SMEMBERS', key('open')))}
end

function op.summarize(args)
  local job = view(args.id)
  if job.refused then return job end
  local shown = {}
  for _, list in ipairs({'won', 'lost', 'unknown', 'hardest'}) do
    shown[list] = call('ZRANGE', job_key(args.id, 'shown', list), 0, -1)
  end
  if job.hardest then table.insert(shown.hardest, job.hardest) end
  local outcomes = {}
  for _, offset in ipairs(shown.hardest) do
    local block = call('HGET', job_key(args.id, 'outcomes'), math.floor(offset / BLOCK))
    outcomes[offset] = block:byte(offset % BLOCK + 1)
  end
  return {job = job, shown = shown, outcomes = outcomes, tally = read_hash(job_key(args.id, 'tally'))}
end

-- Workers see the state when they next renew, and commit what they have. `force` waits no longer.
function op.cancel(args)
  local state = job_field(args.id, 'state')
  if args.force then
    if state == 'cancelling' then revoke_leases(args.id) end
  elseif OPEN[state] then
    call('HSET', job_key(args.id), 'state', 'cancelling')
    settle(args.id)
  end
  return view(args.id)
end

function op.delete(args)
  local id = args.id
  if not exists(job_key(id)) then
    -- The second run of one call has still done what was asked.
    return call('GET', key('deleted', id)) ~= args.call and refuse('no_job') or nil
  end
  close_job(id, 'cancelled')
  revoke_leases(id)
  call('ZREM', key('jobs'), id)
  call('UNLINK', job_key(id))
  for _, part in ipairs(JOB_PARTS) do call('UNLINK', job_key(id, part)) end
  call('SET', key('deleted', id), args.call, 'EX', 60)
end

local function unchangeable(job, version)
  if job.refused then return job end
  if job.state == 'cancelling' then return refuse('cancelling') end
  if job.version ~= version then return refuse('other_version', {job = job.version, ours = version}) end
end

function op.extend(args)
  local id, job = args.id, view(args.id)
  local refusal = unchangeable(job, args.version)
  if refusal then return refusal end
  local deals = tonumber(job.deals)
  if args.deals < deals then return refuse('fewer_deals', {deals = deals}) end
  if args.deals == deals and (OPEN[job.state] or job.state == 'done') then return job end
  if args.deals > deals and job.pilot then return refuse('pilot', {deals = deals}) end
  refusal = lack_of_room(id, args.deals - (job.done or 0), 0, args.max_open)
  if refusal then return refusal end

  grow(id, args.deals)
  return start_work(id)
end

function op.retry(args)
  local id, job = args.id, view(args.id)
  local refusal = unchangeable(job, args.version)
  if refusal then return refusal end
  local retrying = tonumber(job.retrying or 0)
  local under_way = args.max_nodes == tonumber(job.max_nodes) and retrying > 0 and OPEN[job.state]
  if job.retry_call == args.call or under_way then return job end
  if OPEN[job.state] or job.pilot or deals_owed(id) > retrying then return refuse('unfinished') end
  -- A retry that asked too much and counted nothing does not bar a more modest one. The same budget
  -- is worth another try for deals that never had all of it.
  local used = tonumber(job.used_max_nodes)
  if args.max_nodes < used or (args.max_nodes == used and retrying == 0 and #job.crashed == 0) then
    return refuse('small_budget', {max_nodes = used})
  end
  refusal = lack_of_room(id, 0, 0, args.max_open)
  if refusal then return refusal end

  call('HSET', job_key(id), 'max_nodes', args.max_nodes, 'retry_call', args.call)
  if tonumber(job.unknown) == 0 then return view(id) end
  call('HSET', job_key(id), 'retrying', job.unknown)
  call('HDEL', job_key(id), 'timed_deals', 'timed_seconds')
  call('DEL', job_key(id, 'todo'), job_key(id, 'shown', 'unknown'))
  owe(id, {start = 0, stop = tonumber(job.deals), retry = true})
  return start_work(id)
end

-- Fixes the size of a job whose pilot is finished. Any worker may; only the first has an effect.
function op.size(args)
  if call('SREM', key('pilots'), args.id) == 0 then return end
  call('HDEL', job_key(args.id), 'pilot')
  grow(args.id, args.deals)
  start_work(args.id)
end
