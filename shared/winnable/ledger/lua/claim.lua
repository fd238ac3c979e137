-- Hands out work: a single deal if one waits, else a chunk of the job that has had the least of the
-- fleet's time. The batches of all exports take their turn like one more job. Chunks are cut here,
-- so a job costs nothing until it is worked on.

-- Before a job's speed is known, and so small enough for the slowest variant.
local FIRST_CHUNK = 32

-- Bounds the bytes of one commit, and so the time for which it holds Redis.
local LARGEST_CHUNK = 1000000

-- A few easy deals overstate the speed, so a chunk is at most this many times those measured.
local GROWTH = 8

-- The shortest chunk worth cutting, as a share of the usual time.
local SHORTEST = 0.05

-- How many deals to solve, and the seconds that they should take.
local function chunk_size(id, job, range, seconds)
  -- Every deal of a retry is known to be hard.
  if not job.timed_deals then return range.retry and 1 or FIRST_CHUNK, seconds * SHORTEST end
  local speed = job.timed_deals / math.max(job.timed_seconds, 1e-6)
  -- Chunks shrink as a job nears its end, so that the processes finish together.
  local share = deals_owed(id) / (2 * (call('SCARD', job_key(id, 'leases')) + 1))
  local size = math.min(speed * seconds, math.max(share, speed * seconds * SHORTEST))
  size = math.ceil(math.min(size, GROWTH * job.timed_deals, LARGEST_CHUNK))
  return size, math.min(size / speed, seconds)
end

local function cut_chunk(id, lease, seconds)
  local job, range = read_hash(job_key(id)), take_range(id)
  lease.wanted, lease.charged = chunk_size(id, job, range, seconds)
  -- Unknown deals may be far apart. A retry looks through a long range, and trims it to `wanted`.
  local size = range.retry and LARGEST_CHUNK or lease.wanted
  if range.limit > 0 then size = math.min(size, range.limit) end
  local stop = math.min(range.start + size, range.stop)
  if stop < range.stop then owe(id, part_of(range, stop, range.stop)) end
  for field, value in pairs(part_of(range, range.start, stop)) do lease[field] = value end
  lease.job = id
end

local function claim_chunk(lease, seconds)
  local ready = key('ready', lease.version)
  local id, turn = unpack(call('ZRANGE', ready, 0, 0, 'WITHSCORES'))
  if not id then return nil end
  if job_field(id, 'state') == 'queued' then turn = last_turn(lease.version) end
  cut_chunk(id, lease, seconds)
  grant(lease)
  call('SET', key('turn', lease.version), turn)
  call('ZADD', ready, turn + lease.charged, id)
  call('HSET', job_key(id), 'state', 'running')
  call('HSETNX', job_key(id), 'started_ms', now)
  call('HSETNX', job_key(id), 'resumed_ms', now)
  settle(id)
  return lease
end

-- Whether a batch may go before the first job in the line. If it does, its time is counted.
local function take_exports_turn(lease)
  local rival = call('ZRANGE', key('ready', lease.version), 0, 0, 'WITHSCORES')[2]
  if not rival then return true end
  local exports = key('turn', lease.version, 'exports')
  local turn = math.max(call('GET', exports) or 0, last_turn(lease.version))
  if turn > tonumber(rival) then return false end
  call('SET', exports, turn)
  lease.counted_from_ms = now
  return true
end

local function claim_solve(lease)
  local line = key('solves', lease.version)
  while exists(line) and (single_deal_waits(lease.version) or take_exports_turn(lease)) do
    local id = call('ZPOPMIN', line)[1]
    -- One that nobody waits for any longer has expired.
    if exists(key('solve', id)) then
      lease.solve = id
      grant(lease)
      call('HSET', key('solve', id), 'state', 'running')
      return lease
    end
  end
end

-- A claim uses up a message and sends another while work is owed. It sends a second until every
-- busy process has one waiting for it, which also wakes the idle ones.
local function messages_to_send(lease, queue)
  -- A retry is about to give back what it trims off.
  if not lease.retry and not work_is_owed(lease.version) then return 0 end
  local lacking = call('HLEN', key('leases')) - call('LLEN', queue)
  return math.max(0, math.min(2, lacking))
end

function op.claim(args)
  local blank = args.lease
  local lease = read_lease(blank.token) or claim_solve(blank) or claim_chunk(blank, args.seconds)
  if not lease then return end
  local holder = lease.job and job_key(lease.job) or key('solve', lease.solve)
  local spec, max_nodes = unpack(call('HMGET', holder, 'spec', 'max_nodes'))
  if not spec then return drop(lease) end
  local messages = messages_to_send(lease, args.queue)
  return {lease = lease, spec = spec, max_nodes = max_nodes, messages = messages}
end
