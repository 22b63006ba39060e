-- A level that was modelled in Blender, as platforms. The host reads the file.
local _, host = ...
local check = require("check")

---Calling the library, as `scene("yard.glb", { Lift = { rate = 2 } })`, makes a platform of each mesh and empty.
---It gives them by name. Custom properties are set over each, and then its table of `fields`.
---@overload fun(path: string, fields?: table<string, PlatformFields>): table<string, Platform>
local scene = {}

local POSE = { "position", "rotation", "scale" }

---Sets fields over others. The keys of a `state` are added to those that are there.
---@param fields table
---@param over table
local function lay(fields, over)
  for key, value in pairs(over) do
    if key == "state" and fields.state and type(value) == "table" then
      for name, entry in pairs(value) do fields.state[name] = entry end
    else
      fields[key] = value
    end
  end
end

---An error's text, less the file and line that it starts with. Raising it again puts them back.
---@param fault any
---@return string
local function without_place(fault)
  return (tostring(fault):gsub("^[^:]*:%d+: ", ""))
end

---@param path string
---@param given? table<string, PlatformFields>
---@return table<string, Platform>
local function make(_, path, given)
  check.value("a scene's path", path, "string")
  check.value("what a scene is given after its path", given, "table or nil")
  given = given or {}
  local file, objects = host.read(path, given)
  local platforms = {}
  for index, object in ipairs(objects) do
    local name, fields = object.name, object.fields
    fields.parent = platforms[object.parent]
    for part, field in ipairs(POSE) do
      if object.moves[part] then fields[field] = function(t) return (select(part, host.pose(file, index, t))) end end
    end
    lay(fields, object.properties)
    check.value("what " .. name .. " is given", given[name], "table or nil")
    lay(fields, given[name] or {})
    local is_made, made = pcall(platform, name, fields)
    if not is_made then error(("%s#%s: %s"):format(file, name, without_place(made))) end
    platforms[name] = made
  end
  return setmetatable(platforms, { __index = function(_, name) host.check_name(file, name) end })
end

return check.library("scene", scene, make)
