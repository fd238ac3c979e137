-- The service's past: means over an hour, a day and a week, and the latest events. Each span is a
-- ring of steps, so it never grows. Workers' beats and the API's requests take the samples.

local SAMPLE_MS = 10000

-- The seconds of a step, and how many make the span.
local SPANS = {hour = {30, 120}, day = {300, 288}, week = {1800, 336}}

local function add_sample(span, sample)
  local seconds, steps = unpack(SPANS[span])
  local step = math.floor(now / 1000 / seconds)
  local sums = cjson.decode(call('HGET', key('history', span), step % steps) or '[]')
  if sums[1] ~= step then sums = {step, 0, 0, 0, 0} end
  for index, value in ipairs(sample) do sums[index + 1] = sums[index + 1] + value end
  call('HSET', key('history', span), step % steps, cjson.encode(sums))
end

local function take_sample(cores_now)
  local last, deals = unpack(call('HMGET', key('sample'), 'ms', 'deals'))
  if last and math.abs(now - last) < SAMPLE_MS then return end
  call('HSET', key('sample'), 'ms', now, 'deals', 0)
  local speed = last and (deals or 0) * 1000 / math.abs(now - last) or 0
  local backlog = (call('HGET', key('totals'), 'ms') or 0) / 1000
  for span in pairs(SPANS) do add_sample(span, {1, speed, cores_now(), backlog}) end
end

function op.history(args)
  local seconds, steps = unpack(SPANS[args.span])
  return {
    step_seconds = seconds,
    first_step = math.floor(now / 1000 / seconds) - steps + 1,
    steps = call('HVALS', key('history', args.span)),
  }
end

function op.events(args)
  return {events = call('LRANGE', key('events'), 0, args.limit - 1)}
end
