-- Hands out the work that lanes.lua chooses. Chunks are cut here, so a job costs nothing until it
-- is worked on.

-- Before a job's speed is known, and so small enough for the slowest variant.
local FIRST_CHUNK = 32

-- Bounds the bytes of one commit, and so the time for which it holds Redis.
local LARGEST_CHUNK = 1000000

-- A few easy deals overstate the speed, so a chunk is at most this many times those measured.
local GROWTH = 8

-- The shortest chunk worth cutting, as a share of the usual time.
local SHORTEST = 0.05

-- The most that a lane pays in advance: work can be told to make way after this long.
local ADVANCE_SECONDS = 0.5

-- For how long work says that its engine is being made ready, after a process last found so.
local PREPARING_MS = 6000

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

local function claim_chunk(work, lease, seconds)
  local id = work.id
  cut_chunk(id, lease, seconds)
  serve_lane(lease, math.min(lease.charged, ADVANCE_SECONDS))
  serve_job(lease, work.turn)
  grant(lease)
  call('HSET', job_key(id), 'state', 'running')
  call('HSETNX', job_key(id), 'started_ms', now)
  call('HSETNX', job_key(id), 'resumed_ms', now)
  call('HSETNX', key('totals'), 'resumed_ms', now)
  settle(id)
end

local function claim_solve(work, lease, seconds)
  lease.solve, lease.granted_ms = work.id, now
  if work.lane == 'batches' then serve_lane(lease, math.min(seconds, ADVANCE_SECONDS)) end
  grant(lease)
  call('ZREM', line_key(work.version, work.lane), work.id)
  call('HSET', key('solve', work.id), 'state', 'running', 'token', lease.token)
end

local function new_lease(args)
  local work, lease = next_work(args.taker), args.lease
  if not work then return nil end
  lease.version, lease.lane = work.version, work.lane
  call('DEL', key('preparing', work.version))
  local claim = holds_solves(work.lane) and claim_solve or claim_chunk
  claim(work, lease, args.seconds)
  return lease
end

local function messages_waiting(versions)
  local messages = 0
  for _, version in ipairs(versions) do
    messages = messages + call('LLEN', key('queue', version))
  end
  return messages
end

-- A claim uses up a message and sends another while work is owed. It sends a second until every
-- busy process has one waiting for it, which also wakes the idle ones.
local function messages_to_send(lease, versions)
  -- A retry is about to give back what it trims off.
  local version = lease.retry and lease.version or versions_owed(versions)[1]
  if not version then return {} end
  local lacking = call('HLEN', key('leases')) - messages_waiting(versions)
  return {[version] = math.max(0, math.min(2, lacking))}
end

-- `needed` are the engines that work waits for, among those that the process has not made ready.
function op.claim(args)
  local reply = {needed = versions_owed(args.unready), messages = {}}
  for _, version in ipairs(reply.needed) do
    call('SET', key('preparing', version), 1, 'PX', PREPARING_MS)
  end
  local lease = read_lease(args.lease.token) or new_lease(args)
  if not lease then return reply end
  local holder = lease.job and job_key(lease.job) or key('solve', lease.solve)
  reply.spec, reply.max_nodes, reply.solutions = unpack(
    call('HMGET', holder, 'spec', 'max_nodes', 'solutions'))
  if reply.spec then
    reply.lease, reply.messages = lease, messages_to_send(lease, args.taker.versions)
  else
    drop(lease)
  end
  return reply
end

-- Whether work is owed and no message waits for it.
function op.lacks_messages(args)
  return {lacks = messages_waiting(args.versions) == 0 and #versions_owed(args.versions) > 0}
end
