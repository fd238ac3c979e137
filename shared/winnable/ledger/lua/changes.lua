-- More work for a job that exists: extending, resuming, retrying, and growing in rounds.

-- `args.heirs` gives our version for each that we can go on from, our own included.
local function unchangeable(job, args)
  if job.refused then return job end
  if job.state == 'cancelling' then return refuse('cancelling') end
  if not args.heirs[job.version] then return refuse('other_version', {job = job.version}) end
end

function op.extend(args)
  local id, job = args.id, view(args.id)
  local refusal = unchangeable(job, args)
  if refusal then return refusal end
  local deals, going = tonumber(job.deals), OPEN[job.state] and not job.parked
  if args.deals < deals then return refuse('fewer_deals', {deals = deals}) end
  if args.deals == deals and (going or job.state == 'done') then return job end
  if args.deals > deals and job.pilot then return refuse('pilot', {deals = deals}) end
  refusal = too_many_jobs(id, args.max_open)
    or lack_of_room(id, args.deals - (job.done or 0), job.tries, 0)
  if refusal then return refusal end

  hand_over(id, args.heirs[job.version])
  unpark(id)
  grow(id, args.deals)
  return start_work(id)
end

-- A retry that asked too much and counted nothing does not bar a more modest one. The same budget
-- is worth another try for deals that never had all of it, or had it from an earlier version.
local function is_too_small(max_nodes, job, version)
  local used = tonumber(job.used_max_nodes or 0)
  if max_nodes ~= used then return max_nodes < used end
  return tonumber(job.retrying or 0) == 0 and #job.crashed == 0 and job.version == version
end

function op.retry(args)
  local id, job = args.id, view(args.id)
  local refusal = unchangeable(job, args)
  if refusal then return refusal end
  local retrying, version = tonumber(job.retrying or 0), args.heirs[job.version]
  local under_way = args.max_nodes == tonumber(job.max_nodes) and retrying > 0 and OPEN[job.state]
  if job.retry_call == args.call or under_way then return job end
  if OPEN[job.state] then return refuse('unfinished') end
  if is_too_small(args.max_nodes, job, version) then
    return refuse('small_budget', {max_nodes = tonumber(job.used_max_nodes)})
  end
  refusal = too_many_jobs(id, args.max_open) or lack_of_room(id, 0, job.tries, 0)
  if refusal then return refusal end

  call('HSET', job_key(id), 'max_nodes', args.max_nodes, 'retry_call', args.call)
  if tonumber(job.unknown or 0) == 0 then return view(id) end
  hand_over(id, version)
  -- After a retry that was broken off, some deals have still had only the budget before that.
  if retrying == 0 then call('HSET', job_key(id), 'previous_max_nodes', job.max_nodes) end
  call('HSET', job_key(id), 'retrying', job.unknown)
  call('HDEL', job_key(id), 'timed_deals', 'timed_seconds')
  call('DEL', job_key(id, 'shown', 'unknown'))
  park(id)
  owe_retry(id)
  return start_work(id)
end

-- Gives a job its next size, when it has finished a round of `args.after` deals. Any worker may;
-- only the first has an effect.
function op.size(args)
  local id = args.id
  if tonumber(job_field(id, 'deals')) ~= args.after then return end
  if call('SREM', key('sizing'), id) == 0 then return end
  if args.final then call('HDEL', job_key(id), 'pilot') end
  grow(id, args.deals)
  start_work(id)
end
