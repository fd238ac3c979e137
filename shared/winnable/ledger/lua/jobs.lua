-- What the API asks of jobs. Each operation answers with the job as it then is, or a refusal.

-- A job fails long before this many deals have crashed, unless it is resumed again and again.
local CRASHED_SHOWN = 1000

local JOB_PARTS = {
  'todo', 'parked', 'leases', 'ahead', 'outcomes', 'tries', 'tally', 'tried', 'crashed',
  'shown:won', 'shown:lost', 'shown:unknown', 'shown:hardest',
}

local function view(id)
  local job = read_hash(job_key(id))
  if not job.state then return refuse('no_job') end
  job.id, job.now = id, now
  job.crashed = call('ZCARD', job_key(id, 'crashed'))
  job.crashed_offsets = call('ZRANGE', job_key(id, 'crashed'), 0, CRASHED_SHOWN - 1)
  if job.tries then job.tried = read_hash(job_key(id, 'tried')) end
  if OPEN[job.state] then
    job.obstacle = obstacle(job)
    job.working_since, job.active_ms = working_since()
  end
  return job
end

local function start_work(id)
  open_job(id)
  settle(id)
  ring_bell(job_field(id, 'version'))
end

local function grow(id, deals)
  local before = tonumber(job_field(id, 'deals') or 0)
  if deals > before then
    owe(id, {start = before, stop = deals})
    call('HSET', job_key(id), 'deals', deals)
  end
end

-- A new job is its `id`, its first `fields`, its `deals` and any `decks`.
local function add_job(job)
  stamp_format()
  local ticket = call('INCR', key('sequence'))
  add_to_lists('jobs', job.fields.owner, ticket, job.id)
  call('HSET', job_key(job.id), 'created_ms', now)
  for field, value in pairs(job.fields) do call('HSET', job_key(job.id), field, value) end
  set_job_path(job.id, ticket)
  if job.decks then use_decks(job.id, job.decks.digest) end
end

local function cannot_start(jobs, owner, max_open)
  local deals, tries = 0, false
  for _, job in ipairs(jobs) do
    local refusal = lack_of_decks(job.decks)
    if refusal then return refusal end
    deals, tries = deals + job.deals, tries or job.fields.tries
  end
  return too_many_jobs(owner, #jobs, max_open) or lack_of_space(nil, deals, tries, 0)
end

local function start_job(job)
  add_job(job)
  grow(job.id, job.deals)
  start_work(job.id)
end

function op.create(args)
  local job = args.job
  if exists(job_key(job.id)) then return view(job.id) end
  local promise = args.idempotency and key('idempotency', args.idempotency)
  local earlier = promise and read_hash(promise)
  if earlier and earlier.job and exists(job_key(earlier.job)) then
    return earlier.digest == args.digest and view(earlier.job) or refuse('key_reused')
  end
  local refusal = cannot_start({job}, job.fields.owner, args.max_open)
  if refusal then return refusal end

  start_job(job)
  if promise then
    call('HSET', promise, 'job', job.id, 'digest', args.digest)
    call('EXPIRE', promise, args.idempotency_seconds)
  end
  return view(job.id)
end

function op.get(args)
  return view(args.id)
end

function op.get_all(args)
  local jobs = {}
  for _, id in ipairs(args.ids) do
    local job = view(id)
    if not job.refused then table.insert(jobs, job) end
  end
  return {jobs = jobs}
end

-- A page of the ids of all jobs or studies, or of one owner's, newest first.
function op.page(args)
  local list = list_key(args.list, args.owner)
  local below = args.cursor and '(' .. args.cursor or '+inf'
  local ids = call('ZREVRANGEBYSCORE', list, below, '-inf', 'LIMIT', 0, args.limit + 1)
  local page = {ids = ids, total = call('ZCARD', list)}
  if #ids > args.limit then
    table.remove(ids)
    page.next_cursor = call('ZSCORE', list, ids[#ids])
  end
  return page
end

function op.open_ids(args)
  return {ids = call('SMEMBERS', list_key('open', args.owner))}
end

-- For a filter: the place, id and spec of those of these jobs that are in these states.
function op.scan(args)
  local found = {}
  for _, id in ipairs(args.ids) do
    local state, spec = unpack(call('HMGET', job_key(id), 'state', 'spec'))
    if args.states[state] then table.insert(found, {call('ZSCORE', key('jobs'), id), id, spec}) end
  end
  return {found = found}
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
  local job = view(args.id)
  job.pace = fleet_pace()
  return job
end

function op.delete(args)
  local id = args.id
  if not exists(job_key(id)) then
    -- The second run of one call has still done what was asked.
    return call('GET', key('deleted', id)) ~= args.call and refuse('no_job') or nil
  end
  close_job(id, 'cancelled')
  revoke_leases(id)
  remove_from_lists('jobs', job_field(id, 'owner'), id)
  call('INCRBY', key('freed'), digits(release_decks(id) + (job_field(id, 'done') or 0)))
  call('UNLINK', job_key(id))
  for _, part in ipairs(JOB_PARTS) do call('UNLINK', job_key(id, part)) end
  call('SET', key('deleted', id), args.call, 'EX', 60)
end
