---@meta

---Calling the library, as `plate(function(self, pressed) ... end)`, gives an `update` function for a platform.
---@class base.plate
---It makes the platform sense everyone, and calls yours at the start and whenever it is pressed or let go.
---@overload fun(changed: fun(self: Platform, pressed: boolean)): fun(self: Platform)
local plate = {}

return plate
