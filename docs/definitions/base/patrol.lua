---@meta

---Calling the library, as `patrol{ p1, p2, ..., wait = 0, on = platform }`, gives an `update` function for a character.
---@class base.patrol
---It finds the way to each point in turn, for ever, and waits `wait` seconds at each. With `on`, the points are in
---that platform's space and move with it.
---@overload fun(fields: { [integer]: vector, wait?: number, on?: Platform }): fun(self: Character, dt: number)
local patrol = {}

return patrol
