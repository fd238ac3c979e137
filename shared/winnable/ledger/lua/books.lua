-- The totals over all open jobs, kept up as each changes, so that reading them costs the same for
-- any number of jobs. The hash `books` has each job's entry: what it adds to the totals, and what
-- /metrics shows of it. `books:order` has the same jobs by age.

-- Deals a second of one core, for a job that has not been timed. With no workers no job ever is,
-- and the backlog must still be above zero for an autoscaler to start one.
local ASSUMED_SPEED = 1000

-- Some thirty thousand years, which keeps the sum of a thousand such jobs within 64 bits.
local MOST_MS = 1e15

local function labels_of(id)
  local spec = cjson.decode(job_field(id, 'spec'))
  return spec.variant .. ' ' .. (spec.player or 'thoughtful')
end

-- `OpenJob` in metrics.py reads this.
local function entry_of(id)
  local job = call('HMGET', job_key(id), 'timed_deals', 'timed_seconds', 'labels',
    'deals', 'done', 'unbroken', 'unbroken_won', 'unbroken_unknown')
  local owed, seconds_each = deals_owed(id), job[1] and job[2] / job[1] or 1 / ASSUMED_SPEED
  local ms = math.min(math.ceil(owed * seconds_each * 1000), MOST_MS)
  return string.format('%d %d %d %d %d %d %d %s', owed, ms,
    job[4], job[5] or 0, job[6] or 0, job[7] or 0, job[8] or 0, job[3] or labels_of(id))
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

local function book(id)
  local old, new = call('HGET', key('books'), id), entry_of(id)
  if old == new then return end
  if not old then call('ZADD', key('books', 'order'), job_field(id, 'created_ms'), id) end
  call('HSET', key('books'), id, new)
  replace_entry(old, new)
end

local function unbook(id)
  replace_entry(call('HGET', key('books'), id), nil)
  call('HDEL', key('books'), id)
  call('ZREM', key('books', 'order'), id)
  -- The fleet's speed starts afresh with the next job.
  if not exists(key('books')) then call('DEL', key('totals')) end
end

-- Releases before 1.2 open and end jobs without booking them.
local function books_are_whole()
  return call('HLEN', key('books')) == call('SCARD', key('open'))
end

local function read_books_slowly(shown)
  local ids, born, entries = call('SMEMBERS', key('open')), {}, {}
  local totals = {deals = 0, ms = 0}
  for _, id in ipairs(ids) do born[id] = tonumber(job_field(id, 'created_ms')) end
  table.sort(ids, function(one, other) return born[one] < born[other] end)
  for index, id in ipairs(ids) do
    local entry = entry_of(id)
    local deals, ms = owed_in(entry)
    totals.deals, totals.ms = totals.deals + deals, totals.ms + ms
    if index <= shown then entries[index] = entry end
  end
  return {deals = digits(totals.deals), ms = digits(totals.ms)}, {unpack(ids, 1, #entries)}, entries
end

-- The totals, and the ids and entries of the oldest `shown` jobs.
local function read_books(shown)
  if not books_are_whole() then return read_books_slowly(shown) end
  local ids = shown > 0 and call('ZRANGE', key('books', 'order'), 0, shown - 1) or {}
  local entries = #ids > 0 and call('HMGET', key('books'), unpack(ids)) or {}
  return read_hash(key('totals')), ids, entries
end
