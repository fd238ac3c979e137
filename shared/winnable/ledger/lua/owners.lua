-- Owners' caps, and what counts against them. Work that came without a token has no owner.

local MICROSECONDS_AN_HOUR = 3.6e9

-- The key of all jobs, open jobs or studies, or of one owner's.
local function list_key(list, owner)
  return owner and key(list, '@' .. owner) or key(list)
end

local function add_to_lists(list, owner, place, id)
  call('ZADD', key(list), place, id)
  if owner then call('ZADD', list_key(list, owner), place, id) end
end

local function remove_from_lists(list, owner, id)
  call('ZREM', key(list), id)
  if owner then call('ZREM', list_key(list, owner), id) end
end

local function add_cpu_time(owner, microseconds)
  if owner then call('HINCRBY', key('owner', owner), 'cpu_microseconds', microseconds) end
end

local function is_out_of_time(owner)
  if not owner then return false end
  local cap, used = unpack(call('HMGET', key('owner', owner), 'max_cpu_hours', 'cpu_microseconds'))
  return cap and tonumber(used or 0) >= cap * MICROSECONDS_AN_HOUR
end

-- A refusal if this owner may not start more work, of which `jobs` are jobs to be opened.
local function past_a_cap(owner, jobs)
  if not owner then return nil end
  if is_out_of_time(owner) then return refuse('cpu_cap', {owner = owner}) end
  local cap = tonumber(call('HGET', key('owner', owner), 'max_open_jobs'))
  if cap and jobs > 0 and call('SCARD', list_key('open', owner)) + jobs > cap then
    return refuse('job_cap', {owner = owner, limit = cap})
  end
end

function op.usage(args)
  local usage = read_hash(key('owner', args.owner))
  usage.open_jobs = call('SCARD', list_key('open', args.owner))
  return usage
end

function op.set_caps(args)
  call('HDEL', key('owner', args.owner), 'max_open_jobs', 'max_cpu_hours')
  for name, cap in pairs(args.caps) do call('HSET', key('owner', args.owner), name, cap) end
  return op.usage(args)
end
