-- What the API's processes do between requests: calls to `notify_url`, and giving disk back.

-- The job's next try is due after a pause, unless its caller ends it first.
function op.next_notification(args)
  local id = call('ZRANGEBYSCORE', key('notifications'), '-inf', now, 'LIMIT', 0, 1)[1]
  if not id then return end
  local pause = exists(job_key(id)) and args.pauses[call('HINCRBY', job_key(id), 'notify_tries', 1)]
  local due = now + 1000 * (pause or args.pauses[1])
  call('ZADD', key('notifications'), due, id)
  return {job = id, due = due, is_last_try = not pause}
end

-- A job that has ended again meanwhile is due at another time, and stays.
function op.end_notification(args)
  if tonumber(call('ZSCORE', key('notifications'), args.id)) == args.due then
    call('ZREM', key('notifications'), args.id)
  end
end
