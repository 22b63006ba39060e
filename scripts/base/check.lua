-- Checks what the library's functions are given. It is not part of the API.
local check = {}

---@param a string
---@param b string
---@return integer
local function edit_distance(a, b)
  local row = {}
  for j = 0, #b do row[j] = j end
  for i = 1, #a do
    local diagonal = row[0]
    row[0] = i
    for j = 1, #b do
      local replaced = diagonal + (a:byte(i) == b:byte(j) and 0 or 1)
      diagonal, row[j] = row[j], math.min(row[j] + 1, row[j - 1] + 1, replaced)
    end
  end
  return row[#b]
end

---The value of `choices` under a key, or an error that suggests the nearest key.
---@generic T
---@param what string
---@param key any
---@param choices table<string, T>
---@return T
function check.choice(what, key, choices)
  if rawget(choices, key) ~= nil then return choices[key] end
  local word, names = tostring(key):sub(1, 64), {}
  for name in pairs(choices) do names[#names + 1] = name end
  table.sort(names)
  local nearest, fewest = nil, math.ceil(#word / 3) + 1.5
  for _, name in ipairs(names) do
    local edits = edit_distance(word:lower(), name)
    if edits < fewest then nearest, fewest = name, edits end
  end
  local hint = nearest and ('did you mean "%s"?'):format(nearest) or "there are: " .. table.concat(names, ", ")
  error(('%s "%s"; %s'):format(what, word, hint))
end

---What is wrong with a value, if anything.
---@param value any
---@param types string
---@return string?
local function complaint(value, types)
  local kind = type(value)
  local size = kind == "number" and value or kind == "vector" and value.x + value.y + value.z or 0
  if size - size ~= 0 then return "must be finite, not " .. tostring(value) end
  if kind == "number" and types:find("positive") then
    if value <= 0 then return "must be above zero, not " .. tostring(value) end
  elseif kind ~= types and not types:find(kind, 1, true) then
    return ("must be a %s, not %s"):format(types:gsub(" or nil", ""):gsub("positive", "number"), kind)
  end
end

---@param what string
---@param value any
---@param types string Such as "number or vector". "positive" is a number above zero.
function check.value(what, value, types)
  local wrong = complaint(value, types)
  if wrong then error(what .. " " .. wrong) end
end

---Checks a table's named fields against their types, and gives it back.
---@param what string
---@param fields table?
---@param types table<string, string>
---@param has_list? boolean Whether it may hold items with no name too.
---@return table
function check.fields(what, fields, types, has_list)
  -- A level may call this 200,000 times, so a message is put together only for a mistake.
  if type(fields) ~= "table" then check.value("what " .. what .. " is given", fields, "table or nil") end
  fields = fields or {}
  for key in pairs(fields) do
    local is_known = types[key] or has_list and type(key) == "number"
    if not is_known then check.choice(what .. " has no field", key, types) end
  end
  for key, wanted in pairs(types) do
    local wrong = complaint(fields[key], wanted)
    if wrong then error(("%s's %s %s"):format(what, key, wrong)) end
  end
  return fields
end

---Makes a misspelt member of a library an error that suggests the right one.
---@generic T
---@param name string
---@param library T
---@param call? function What calling the library itself does.
---@return T
function check.library(name, library, call)
  local function missing(_, key) return check.choice(name .. " has no function", key, library) end
  return setmetatable(library, { __index = missing, __call = call })
end

return check
