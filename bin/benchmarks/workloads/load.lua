-- Makes wrk end with one line: "result RATE P99_MS COUNT FAILURES".
-- With EXPECTED_BODY set, a response with any other body is a failure too. Reading bodies costs
-- wrk the CPU that it shares with the server, so timed runs leave it unset.
local expected = os.getenv("EXPECTED_BODY")
local pattern = expected and expected:match("^~(.*)")
local threads = {}
wrong = 0

-- Each field of a form has 1,000 characters.
local fields = {}
for n = 1, tonumber(os.getenv("FORM_FIELDS") or "0") do
  fields[n] = "field" .. n .. "=" .. string.rep("Some+words", 100)
end
if #fields > 0 then
  wrk.method = "POST"
  wrk.headers["Content-Type"] = "application/x-www-form-urlencoded"
  wrk.body = table.concat(fields, "&")
end

-- The requests take the lines of this file as their cookies, in turn.
local visitors = {}
for line in io.lines(os.getenv("COOKIES") or "/dev/null") do
  table.insert(visitors, line)
end
if #visitors > 0 then
  local turn = 0
  function request()
    turn = turn % #visitors + 1
    return wrk.format(nil, nil, { Cookie = visitors[turn] })
  end
end

function setup(thread)
  table.insert(threads, thread)
end

if expected then
  function response(status, headers, body)
    if status ~= 200 or not (pattern and body:find(pattern) or body == expected) then
      wrong = wrong + 1
    end
  end
end

function done(summary, latency)
  local failures = summary.requests == 0 and 1 or 0
  for _, count in pairs(summary.errors) do
    failures = failures + count
  end
  for _, thread in ipairs(threads) do
    failures = failures + thread:get("wrong")
  end
  local rate = summary.requests / summary.duration * 1e6
  print(string.format("result %f %f %d %d", rate, latency:percentile(99) / 1000, summary.requests, failures))
end
