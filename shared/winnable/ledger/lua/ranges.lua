-- What a job is owed.
--
-- Each deal of a job is in exactly one place: a range in its `todo`, a lease, or its counts.
-- While a stopped job is retried, the ranges that it never solved wait in `parked` instead.
-- A range is {start, stop, retry, limit, strikes}: the offsets from start up to but not including
-- stop; whether they are finished, and only those that a retry is for are to be solved; the most to
-- cut from it at once, if it has crashed a worker; and how often its single deal has done so.

local OPEN = {queued = true, running = true, cancelling = true}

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

-- The deals that a job has yet to solve before it ends.
local function deals_owed(id)
  local deals, done, retrying, parked = unpack(
    call('HMGET', job_key(id), 'deals', 'done', 'retrying', 'parked'))
  return (parked and 0 or deals - (done or 0)) + (retrying or 0)
end

local function drop_retry(id)
  for _, range in ipairs(call('ZRANGE', job_key(id, 'todo'), 0, -1)) do
    if cjson.decode(range)[3] then call('ZREM', job_key(id, 'todo'), range) end
  end
end

-- Sets the unsolved deals aside, so that only a retry is owed.
local function park(id)
  for _, range in ipairs(call('ZRANGE', job_key(id, 'todo'), 0, -1)) do
    local start, _, retry = unpack(cjson.decode(range))
    if not retry then
      call('ZREM', job_key(id, 'todo'), range)
      call('ZADD', job_key(id, 'parked'), start, range)
    end
  end
  if exists(job_key(id, 'parked')) or job_field(id, 'pilot') then
    call('HSET', job_key(id), 'parked', 1)
  end
end

local function unpark(id)
  call('ZUNIONSTORE', job_key(id, 'todo'), 2, job_key(id, 'todo'), job_key(id, 'parked'))
  call('DEL', job_key(id, 'parked'))
  call('HDEL', job_key(id), 'parked')
end

-- Every finished deal, and no other: a retry writes back all the outcomes of its range.
local function owe_retry(id)
  local unbroken = tonumber(job_field(id, 'unbroken') or 0)
  if unbroken > 0 then owe(id, {start = 0, stop = unbroken, retry = true}) end
  for start, counts in pairs(read_hash(job_key(id, 'ahead'))) do
    owe(id, {start = tonumber(start), stop = start + cjson.decode(counts)[1], retry = true})
  end
end
