-- Hands out the work that queues.lua chooses. Chunks are cut here, so a job costs nothing until it
-- is worked on.

-- Before a job's speed is known, and so small enough for the slowest variant.
local FIRST_CHUNK = 32

-- Bounds the bytes of one commit, and so the time for which it holds Redis.
local LARGEST_CHUNK = 1000000

-- A few easy deals overstate the speed, so a chunk is at most this many times those measured.
local GROWTH = 8

-- The shortest chunk worth cutting, as a share of the usual time.
local SHORTEST = 0.05

-- What a solve pays in advance, since nobody knows how long it takes.
local SOLVE_SECONDS = 0.1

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

-- Gives the seconds that the chunk should take.
local function cut_chunk(id, lease, seconds)
  local job, range = read_hash(job_key(id)), take_range(id)
  lease.wanted, seconds = chunk_size(id, job, range, seconds)
  -- Unknown deals may be far apart. A retry looks through a long range, and trims it to `wanted`.
  local size = range.retry and LARGEST_CHUNK or lease.wanted
  if range.limit > 0 then size = math.min(size, range.limit) end
  local stop = math.min(range.start + size, range.stop)
  if stop < range.stop then owe(id, part_of(range, stop, range.stop)) end
  for field, value in pairs(part_of(range, range.start, stop)) do lease[field] = value end
  return seconds
end

local function new_lease(args)
  local work, lease = next_work(args.taker), args.lease
  if not work then return nil end
  local holder = key(work.kind, work.id)
  lease[work.kind], lease.path, lease.version = work.id, work.path, work.version
  lease.owner, lease.granted_ms = call('HGET', holder, 'owner') or nil, now
  lease.pace = fleet_pace()
  lease.paid = lease.job and cut_chunk(work.id, lease, args.seconds * lease.pace) or SOLVE_SECONDS
  serve(work.path, lease.paid)
  grant(lease)
  note_activity()
  call('DEL', key('preparing', work.version))
  call('HSET', holder, 'state', 'running')
  if lease.job then
    call('HSETNX', holder, 'started_ms', now)
    call('HSETNX', holder, 'resumed_ms', now)
    settle(work.id)
  else
    call('HSET', holder, 'token', lease.token)
    dequeue(work.path, work.version)
  end
  return lease
end

local function messages_waiting(queues)
  local messages = 0
  for _, version in ipairs(queues) do messages = messages + call('LLEN', key('queue', version)) end
  return messages
end

-- A claim uses up a message and sends another while work is owed. It sends a second until every
-- busy process has one waiting for it, which also wakes the idle ones.
local function messages_to_send(lease, versions, queues)
  -- A retry is about to give back what it trims off.
  local version = lease.retry and lease.version or versions_owed(versions)[1]
  if not version then return {} end
  local lacking = call('HLEN', key('leases')) - messages_waiting(queues)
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
  reply.spec, reply.max_nodes, reply.solutions, reply.losses_in_doubt = unpack(
    call('HMGET', holder, 'spec', 'max_nodes', 'solutions', 'losses_in_doubt'))
  reply.lease, reply.messages = lease, messages_to_send(lease, args.taker.versions, args.queues)
  return reply
end

-- Whether work is owed and no message waits for it.
function op.lacks_messages(args)
  return {lacks = messages_waiting(args.queues) == 0 and #versions_owed(args.versions) > 0}
end
