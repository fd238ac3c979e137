-- What the API asks of jobs. Each operation answers with the job as it then is, or a refusal.

-- What a stored byte takes with its share of a block's overhead, rounded up.
local BLOCK_OVERHEAD = 1.05

-- Kept free for the broker, the leases and a job's tallies.
local SPARE_BYTES = 1048576

local JOB_PARTS = {
  'todo', 'parked', 'leases', 'ahead', 'outcomes', 'tries', 'tally', 'tried', 'crashed',
  'decks', 'names', 'shown:won', 'shown:lost', 'shown:unknown', 'shown:hardest',
}

local function view(id)
  local job = read_hash(job_key(id))
  if not job.state then return refuse('no_job') end
  job.id, job.now = id, now
  job.crashed = call('ZRANGE', job_key(id, 'crashed'), 0, -1)
  if job.tries then job.tried = read_hash(job_key(id, 'tried')) end
  if OPEN[job.state] then job.obstacle = obstacle(job) end
  return job
end

local function view_all(ids)
  local jobs = {}
  for _, id in ipairs(ids) do
    local job = view(id)
    if not job.refused then table.insert(jobs, job) end
  end
  return jobs
end

-- A job with tries stores a second byte.
local function bytes_a_deal(tries)
  return (tries and 2 or 1) * BLOCK_OVERHEAD
end

-- Refuses work that would not fit beside what the open jobs are still going to store.
local function lack_of_room(id, deals, tries, bytes)
  local free = free_memory()
  if not free then return nil end
  for _, other in ipairs(call('SMEMBERS', key('open'))) do
    if other ~= id then free = free - deals_owed(other) * bytes_a_deal(job_field(other, 'tries')) end
  end
  local room = math.floor((free - SPARE_BYTES - bytes) / bytes_a_deal(tries))
  if room < deals then return refuse('no_room', {room = math.max(room, 0), deals = deals}) end
end

local function too_many_jobs(id, max_open)
  if call('SISMEMBER', key('open'), id) == 0 and call('SCARD', key('open')) >= max_open then
    return refuse('too_many_jobs', {limit = max_open})
  end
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

-- `names` has a line for each block of the own decks' names.
local function add_job(args, decks, names)
  local id = args.id
  stamp_format()
  call('ZADD', key('jobs'), call('INCR', key('sequence')), id)
  call('HSET', job_key(id), 'created_ms', now)
  for field, value in pairs(args.fields) do call('HSET', job_key(id), field, value) end
  if #decks > 0 then call('SET', job_key(id, 'decks'), decks) end
  for block in names:gmatch('[^\n]+') do call('RPUSH', job_key(id, 'names'), block) end
end

function op.create(args, decks, names)
  local id = args.id
  if exists(job_key(id)) then return view(id) end
  local promise = args.idempotency and key('idempotency', args.idempotency)
  local earlier = promise and read_hash(promise)
  if earlier and earlier.job and exists(job_key(earlier.job)) then
    -- Releases before 1.2 spelled a request otherwise, so theirs cannot be compared.
    if earlier.digest and earlier.digest ~= args.digest then return refuse('key_reused') end
    return view(earlier.job)
  end
  local refusal = too_many_jobs(id, args.max_open)
    or lack_of_room(id, args.deals, args.fields.tries, #decks + #names)
  if refusal then return refusal end

  add_job(args, decks, names)
  if promise then
    call('HSET', promise, 'job', id, 'digest', args.digest)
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

function op.get_all(args)
  return {jobs = view_all(args.ids)}
end

-- For a filter: the next `limit` jobs, or else the open ones, as far as they are in these states.
function op.scan(args)
  local ids, last = {}, nil
  if args.open then
    ids = call('SMEMBERS', key('open'))
  else
    ids = call('ZREVRANGEBYSCORE', key('jobs'), args.below, '-inf', 'LIMIT', 0, args.limit)
    last = #ids == args.limit and call('ZSCORE', key('jobs'), ids[#ids]) or nil
  end
  local found = {}
  for _, id in ipairs(ids) do
    local state, spec = unpack(call('HMGET', job_key(id), 'state', 'spec'))
    if args.states[state] then table.insert(found, {call('ZSCORE', key('jobs'), id), id, spec}) end
  end
  return {found = found, last = last}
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
