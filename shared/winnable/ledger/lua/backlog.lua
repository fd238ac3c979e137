-- The totals over all open jobs, kept up as each changes, so that reading them costs the same for
-- any number of jobs. The hash `backlog` has each job's entry: what it adds to the totals, and what
-- /metrics shows of it. `backlog:order` has the same jobs by age.

-- Deals a second of one core, for a job that has not been timed. With no workers no job ever is,
-- and the backlog must still be above zero for an autoscaler to start one.
local ASSUMED_SPEED = 1000

-- Some thirty thousand years, which keeps the sum of a thousand such jobs within 64 bits.
local MOST_MS = 1e15

-- `OpenJob` in metrics.py reads this.
local function entry_of(id)
  local job = call('HMGET', job_key(id), 'timed_deals', 'timed_seconds', 'labels',
    'deals', 'done', 'unbroken', 'unbroken_won', 'unbroken_unknown')
  local owed, seconds_each = deals_owed(id), job[1] and job[2] / job[1] or 1 / ASSUMED_SPEED
  local ms = math.min(math.ceil(owed * seconds_each * 1000), MOST_MS)
  return string.format('%d %d %d %d %d %d %d %s', owed, ms,
    job[4], job[5] or 0, job[6] or 0, job[7] or 0, job[8] or 0, job[3])
end

local function owed_in(entry)
  local deals, ms = entry:match('^(%d+) (%d+)')
  return tonumber(deals), tonumber(ms)
end

local function replace_entry(old, new)
  local old_deals, old_ms = owed_in(old or '0 0')
  local deals, ms = owed_in(new or '0 0')
  add_all(key('totals'), {deals = digits(deals - old_deals), ms = digits(ms - old_ms)})
end

local function update_backlog(id)
  local old, new = call('HGET', key('backlog'), id), entry_of(id)
  if old == new then return end
  -- The fleet's speed is not to count the time before its first job.
  if not exists(key('backlog')) then call('DEL', key('totals')) end
  if not old then call('ZADD', key('backlog', 'order'), job_field(id, 'created_ms'), id) end
  call('HSET', key('backlog'), id, new)
  replace_entry(old, new)
end

local function leave_backlog(id)
  replace_entry(call('HGET', key('backlog'), id), nil)
  call('HDEL', key('backlog'), id)
  call('ZREM', key('backlog', 'order'), id)
  -- The fleet's speed starts afresh with the next job.
  if not exists(key('backlog')) then call('DEL', key('totals')) end
end

-- The totals, and the ids and entries of the oldest `shown` jobs.
local function read_backlog(shown)
  local ids = shown > 0 and call('ZRANGE', key('backlog', 'order'), 0, shown - 1) or {}
  local entries = #ids > 0 and call('HMGET', key('backlog'), unpack(ids)) or {}
  return read_hash(key('totals')), ids, entries
end
