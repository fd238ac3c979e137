-- The files of this folder are joined, from this one up to the one that a call needs. A call names
-- one function of `op` and passes its arguments as JSON; bytes travel apart, in up to two blobs.
--
-- Three rules hold throughout:
--   1. A script cannot roll back, so an operation makes every check before its first write.
--   2. A call that timed out is sent again, so an operation does no harm when it runs twice.
--   3. Lua's numbers are doubles. Deals are therefore known here only by their offset from the
--      job's first deal, and sums that may pass 10^14 travel as strings.
--
-- docs/internals/ledger.md lists the keys.

local op = {}
local call = redis.call

local FORMAT = 2

local function key(...)
  return 'winnable:' .. table.concat({...}, ':')
end

-- Redis's clock, in milliseconds: the workers' clocks need not agree.
local clock = call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local function read_hash(name)
  local flat, fields = call('HGETALL', name), {}
  for index = 1, #flat, 2 do
    fields[flat[index]] = flat[index + 1]
  end
  return fields
end

local function add_all(name, increments)
  for field, amount in pairs(increments) do
    call('HINCRBY', name, field, amount)
  end
end

local function exists(name)
  return call('EXISTS', name) == 1
end

local function refuse(reason, details)
  return {refused = reason, details = details}
end

local function stamp_format()
  call('SET', key('format'), FORMAT, 'NX')
end

-- Wakes one worker's upkeep, which puts messages on the broker's queue.
local function ring_bell(version)
  if not exists(key('bell', version)) then
    call('LPUSH', key('bell', version), 1)
  end
end

-- Some versions of Redis would write a round number as 1e+9, and then refuse to add it.
local function digits(number)
  return string.format('%d', number)
end

-- The bytes left under maxmemory, or nil if there is no limit or Redis will not say.
local function free_memory()
  local info = redis.pcall('INFO', 'memory')
  if type(info) ~= 'string' then return nil end
  local limit = tonumber(info:match('\nmaxmemory:(%d+)'))
  if not limit or limit == 0 then return nil end
  -- Redis leaves the buffers of its log and its replicas out of the limit.
  local exempt = tonumber(info:match('mem_not_counted_for_evict:(%d+)') or 0)
  return limit - tonumber(info:match('used_memory:(%d+)')) + exempt
end

local EVENTS_KEPT = 1000

local function log_event(event)
  event.ms = now
  call('LPUSH', key('events'), cjson.encode(event))
  call('LTRIM', key('events'), 0, EVENTS_KEPT - 1)
end

-- The jobs that this call has ended, for the caller's log.
local ended = {}

local function dispatch()
  local format, migration = unpack(call('MGET', key('format'), key('migration')))
  format = tonumber(format or FORMAT)
  if format > FORMAT then return cjson.encode(refuse('format', {found = format, known = FORMAT})) end
  if (format < FORMAT or migration) and not ARGV[1]:find('^migration_') then
    return cjson.encode({needs_migration = true})
  end
  local reply = op[ARGV[1]](cjson.decode(ARGV[2]), ARGV[3], ARGV[4]) or {}
  if #ended > 0 then reply.ended = ended end
  return cjson.encode(reply)
end
