-- Kept studies. Each is one JSON record that never changes, and only names its jobs.

function op.get_study(args)
  local study = read_hash(key('study', args.id))
  return study.record and study or refuse('no_study')
end

-- If two requests with one key race, the first to arrive here stands.
function op.keep_study(args, record)
  if not exists(key('study', args.id)) then
    stamp_format()
    call('HSET', key('study', args.id), 'record', record, 'digest', args.digest)
    call('ZADD', key('studies'), call('INCR', key('sequence')), args.id)
  end
  return op.get_study(args)
end

function op.list_studies(args)
  local below = args.cursor and '(' .. args.cursor or '+inf'
  local ids = call('ZREVRANGEBYSCORE', key('studies'), below, '-inf', 'LIMIT', 0, args.limit + 1)
  local page = {total = call('ZCARD', key('studies')), records = {}}
  for index, id in ipairs(ids) do
    if index > args.limit then
      page.next_cursor = call('ZSCORE', key('studies'), ids[args.limit])
    else
      page.records[index] = call('HGET', key('study', id), 'record')
    end
  end
  return page
end

function op.delete_study(args)
  call('ZREM', key('studies'), args.id)
  call('DEL', key('study', args.id))
end
