-- A character's rounds. Its progress lives in `self.state`, so it survives a save.
local check = require("check")

---Calling the library, as `patrol{ p1, p2, ..., wait = 0, on = platform }`, gives an `update` function for a character.
---It finds the way to each point in turn, for ever, and waits `wait` seconds at each. With `on`, the points are in
---that platform's space and move with it.
---@overload fun(fields: { [integer]: vector, wait?: number, on?: Platform }): fun(self: Character, dt: number)
local patrol = {}

---@param fields { [integer]: vector, wait?: number, on?: Platform }
---@return fun(self: Character, dt: number)
local function make(_, fields)
  fields = check.fields("patrol", fields, { wait = "number or nil", on = "userdata or nil" }, true)
  for i = 1, math.max(1, #fields) do check.value("patrol's point " .. i, fields[i], "vector") end
  local wait, ground = fields.wait or 0, fields.on
  return function(self, dt)
    local round = self.state.patrol or { visited = 0, waited = 0 }
    self.state.patrol = round
    if self.route == "arrived" then
      round.waited = round.waited + dt
      if round.waited >= wait then round.visited, round.waited = round.visited + 1, 0 end
    end
    local point = fields[round.visited % #fields + 1]
    self:walk_to(ground and ground:to_world(point) or point, ground)
  end
end

return check.library("patrol", patrol, make)
