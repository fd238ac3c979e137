-- Kept studies. Each is one JSON record that never changes, and only names its jobs.

function op.get_study(args)
  local study = read_hash(key('study', args.id))
  return study.record and study or refuse('no_study')
end

-- Keeps a study and starts the `jobs` that it brings, all in this one step. If two requests with
-- one key race, the first to arrive here stands.
function op.keep_study(args, record)
  local study = key('study', args.id)
  if exists(study) then return op.get_study(args) end
  local refusal = #args.jobs > 0 and cannot_start(args.jobs, args.owner, args.max_open)
  if refusal then return refusal end

  stamp_format()
  for _, job in ipairs(args.jobs) do start_job(job) end
  call('HSET', study, 'record', record, 'digest', args.digest)
  if args.owner then call('HSET', study, 'owner', args.owner) end
  add_to_lists('studies', args.owner, call('INCR', key('sequence')), args.id)
  return op.get_study(args)
end

function op.delete_study(args)
  remove_from_lists('studies', call('HGET', key('study', args.id), 'owner'), args.id)
  call('DEL', key('study', args.id))
end
