-- What a job is owed, and how its state follows from that.
--
-- Each deal of a job is in exactly one place: a range in its `todo`, a lease, or its counts.
-- A range is {start, stop, retry, limit, strikes}: the offsets from start up to but not including
-- stop; whether only their unknown deals are to be solved; the most to cut from it at once, if it
-- has crashed a worker; and how often its single deal has done so.

local OPEN = {queued = true, running = true, cancelling = true}

-- The line of jobs is ordered by the seconds of work that each has had. One that has not begun
-- stands at this plus the time at which it came: before all others, and first come, first served.
local FRONT = -1e13

local function job_key(id, ...)
  return key('job', id, ...)
end

local function job_field(id, field)
  return call('HGET', job_key(id), field)
end

local function owe(id, range)
  local fields = {range.start, range.stop, range.retry or false, range.limit or 0, range.strikes or 0}
  call('ZADD', job_key(id, 'todo'), range.start, cjson.encode(fields))
end

-- The lowest range goes first, which keeps the unbroken run of finished deals long.
local function take_range(id)
  local fields = cjson.decode(call('ZPOPMIN', job_key(id, 'todo'))[1])
  return {start = fields[1], stop = fields[2], retry = fields[3], limit = fields[4], strikes = fields[5]}
end

local function part_of(range, start, stop)
  return {start = start, stop = stop, retry = range.retry, limit = range.limit, strikes = range.strikes}
end

local function open_job(id)
  if OPEN[job_field(id, 'state')] then return end
  call('HSET', job_key(id), 'state', 'queued')
  call('HDEL', job_key(id), 'finished_ms', 'error')
  call('SADD', key('open'), id)
end

local function close_job(id, state)
  local resumed = job_field(id, 'resumed_ms')
  call('HINCRBY', job_key(id), 'elapsed_ms', resumed and math.max(0, now - resumed) or 0)
  call('HDEL', job_key(id), 'resumed_ms', 'faded_deals', 'faded_ms')
  call('HSET', job_key(id), 'state', state, 'finished_ms', now)
  call('ZREM', key('ready', job_field(id, 'version')), id)
  call('SREM', key('open'), id)
  call('SREM', key('pilots'), id)
end

-- The place of the job that was served last. A job that joins the line here owes no time, and is
-- owed none.
local function last_turn(version)
  return call('GET', key('turn', version)) or 0
end

-- Brings a job's state and its place in the line up to date. Every change ends with this.
local function settle(id)
  local state, version, pilot = unpack(call('HMGET', job_key(id), 'state', 'version', 'pilot'))
  if not OPEN[state] then return end
  local owed, held = exists(job_key(id, 'todo')), exists(job_key(id, 'leases'))

  if owed and state ~= 'cancelling' then
    local place = state == 'queued' and FRONT + now or last_turn(version)
    call('ZADD', key('ready', version), 'NX', place, id)
    return
  end
  call('ZREM', key('ready', version), id)
  if held then return end

  if not owed and not pilot then
    close_job(id, 'done')
  elseif state == 'cancelling' then
    close_job(id, 'cancelled')
  else
    call('SADD', key('pilots'), id)
  end
end

-- The deals that a job has yet to solve.
local function deals_owed(id)
  local deals, done, retrying = unpack(call('HMGET', job_key(id), 'deals', 'done', 'retrying'))
  return deals - (done or 0) + (retrying or 0)
end
