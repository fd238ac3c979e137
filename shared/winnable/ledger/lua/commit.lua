-- Counts a chunk: its outcomes, the job's totals, the charts' tallies and the metrics, together.

-- Outcomes are kept in a hash of blocks, each rewritten whole. A string that Redis grows in place
-- may take twice its length; a block of this size just fits one of the allocator's 8 KiB slots.
local BLOCK = 8000

-- How many example deals of each verdict, and how many of the hardest, a job keeps.
local SHOWN = 8

-- The weight that earlier chunks keep in a job's measured speed, at each commit.
local TIMING_MEMORY = 0.8

-- More deals than this that crash workers are not bad luck, and would take days to isolate.
local MOST_CRASHED = 100

local function store_bytes(name, start, bytes)
  local stop = start + #bytes
  for block = math.floor(start / BLOCK), math.floor((stop - 1) / BLOCK) do
    local base = block * BLOCK
    local from, to = math.max(start, base), math.min(stop, base + BLOCK)
    local piece = bytes:sub(from - start + 1, to - start)
    if #piece < BLOCK then
      local old = call('HGET', name, block) or ''
      local before = old:sub(1, from - base)
      piece = before .. string.rep('\0', from - base - #before) .. piece .. old:sub(to - base + 1)
    end
    call('HSET', name, block, piece)
  end
end

-- Chunks finish out of order. Each waits in `ahead` until the unbroken run reaches it.
local function extend_unbroken(id, start, size, counts)
  local job, ahead = job_key(id), job_key(id, 'ahead')
  call('HSET', ahead, start, cjson.encode({size, counts.won, counts.unknown}))
  local reached = tonumber(job_field(id, 'unbroken') or 0)
  while true do
    local waiting = call('HGET', ahead, reached)
    if not waiting then return end
    call('HDEL', ahead, reached)
    local deals, won, unknown = unpack(cjson.decode(waiting))
    add_all(job, {unbroken = deals, unbroken_won = won, unbroken_unknown = unknown})
    reached = reached + deals
  end
end

local function count_fresh(id, start, stop, counts)
  add_all(job_key(id), {done = stop - start})
  extend_unbroken(id, start, stop - start, counts)
  if stop > tonumber(job_field(id, 'frontier') or 0) then
    call('HSET', job_key(id), 'frontier', stop)
  end
end

local function recount_ahead(id, start, won, unknown)
  for first, text in pairs(read_hash(job_key(id, 'ahead'))) do
    local counts = cjson.decode(text)
    if start >= tonumber(first) and start < first + counts[1] then
      text = cjson.encode({counts[1], counts[2] + won, counts[3] + unknown})
      return call('HSET', job_key(id, 'ahead'), first, text)
    end
  end
end

-- A range of a retry lies within the unbroken run, or within one chunk that finished ahead of it.
local function count_retried(id, start, stop, counts, solved)
  if solved == 0 then return end
  if call('HINCRBY', job_key(id), 'retrying', -solved) == 0 then
    call('HDEL', job_key(id), 'losses_in_doubt')
  end
  if start < tonumber(job_field(id, 'unbroken') or 0) then
    add_all(job_key(id), {unbroken_won = counts.won, unbroken_unknown = counts.unknown})
  else
    recount_ahead(id, start, counts.won, counts.unknown)
  end
  call('ZREMRANGEBYSCORE', job_key(id, 'crashed'), start, stop - 1)
end

-- The versions that have settled deals of a job, oldest first, with spaces between.
local function note_version(id, version)
  local versions = job_field(id, 'versions')
  if not versions then
    call('HSET', job_key(id), 'versions', version)
  elseif versions:match('%S+$') ~= version then
    call('HSET', job_key(id), 'versions', versions .. ' ' .. version)
  end
end

local function keep_lowest(name, scored)
  for _, entry in ipairs(scored) do
    call('ZADD', name, entry[1], entry[2])
  end
  call('ZREMRANGEBYRANK', name, SHOWN, -1)
end

local function keep_hardest(id, offset, nodes)
  local held, most = unpack(call('HMGET', job_key(id), 'hardest', 'hardest_nodes'))
  if not held or nodes > tonumber(most) or (nodes == tonumber(most) and offset < tonumber(held)) then
    call('HSET', job_key(id), 'hardest', offset, 'hardest_nodes', nodes)
  end
end

local function keep_summary(id, args)
  add_all(job_key(id, 'tally'), args.tally)
  add_all(job_key(id, 'tried'), args.tried)
  for list, scored in pairs(args.shown) do
    keep_lowest(job_key(id, 'shown', list), scored)
  end
  if args.hardest then keep_hardest(id, args.hardest.offset, args.hardest.nodes) end
end

local function time_chunk(lease, solved, seconds)
  local job = job_key(lease.job)
  local deals, spent = unpack(call('HMGET', job, 'timed_deals', 'timed_seconds'))
  call('HSET', job, 'timed_deals', (deals or 0) * TIMING_MEMORY + solved,
    'timed_seconds', (spent or 0) * TIMING_MEMORY + seconds)
  local since = note_activity()
  add_to_speed(job, 'resumed_ms', since, solved, seconds)
  add_to_speed(key('totals'), 'working_ms', since, solved, seconds)
  call('HINCRBY', key('sample'), 'deals', solved)
  local worker = key('worker', lease.worker)
  if exists(worker) then
    call('HINCRBY', worker, 'deals', solved)
    add_to_speed(worker, 'started_ms', since, solved, seconds)
  end
end

local function isolate(id, offset)
  call('ZADD', job_key(id, 'crashed'), offset, offset)
  if call('ZCARD', job_key(id, 'crashed')) > MOST_CRASHED then
    fail_job(id, 'More than ' .. MOST_CRASHED .. ' deals crashed the workers. See their logs;'
      .. ' too little memory for the node budget is the usual cause.')
  end
end

-- The bytes cover the chunk from its start. The rest of the chunk is owed again. `counts` are what
-- the job's counts change by, which in a retry takes off the verdicts that were replaced.
function op.commit(args, outcomes, tries_won)
  local lease = read_lease(args.token)
  if not lease then return {counted = false} end
  local id, start, stop = lease.job, lease.start, lease.start + #outcomes
  if start ~= args.start or stop <= start or stop > lease.stop then
    return refuse('misfit', {start = lease.start, stop = lease.stop})
  end

  local counts, solved = args.counts, args.solved
  drop(lease)
  if stop < lease.stop then owe(id, part_of(lease, stop, lease.stop)) end
  add_all(job_key(id), counts)
  if lease.retry then
    count_retried(id, start, stop, counts, solved)
  else
    count_fresh(id, start, stop, counts)
  end
  if solved > 0 then
    call('HSET', job_key(id), 'used_max_nodes', job_field(id, 'max_nodes'))
    store_bytes(job_key(id, 'outcomes'), start, outcomes)
    if #tries_won > 0 then store_bytes(job_key(id, 'tries'), start, tries_won) end
    note_version(id, lease.version)
    keep_summary(id, args)
    time_chunk(lease, solved, args.seconds)
  end
  pay(lease, args.seconds)
  call('HINCRBYFLOAT', job_key(id), 'had_seconds', lease.paid)
  add_cpu_time(lease.owner, args.costs.cpu_microseconds)
  add_all(job_key(id), args.costs)
  add_all(key('metrics'), args.metrics)
  if args.crashed then isolate(id, start) end
  settle(id)
  if stop < lease.stop or call('SISMEMBER', key('sizing'), id) == 1 then ring_bell(lease.version) end
  return {counted = true}
end
