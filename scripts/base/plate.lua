-- A pressure plate. Whether it is pressed lives in `self.state`, so it survives a save.
local check = require("check")

---Calling the library, as `plate(function(self, pressed) ... end)`, gives an `update` function for a platform.
---It makes the platform sense everyone, and calls yours at the start and whenever it is pressed or let go.
---@overload fun(changed: fun(self: Platform, pressed: boolean)): fun(self: Platform)
local plate = {}

---@param changed fun(self: Platform, pressed: boolean)
---@return fun(self: Platform)
local function make(_, changed)
  check.value("what plate is given", changed, "function")
  return function(self)
    self.senses = "all"
    if self.state.pressed ~= self.occupied then
      self.state.pressed = self.occupied
      changed(self, self.occupied)
    end
  end
end

return check.library("plate", plate, make)
