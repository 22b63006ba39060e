---@meta

---Calling the library, as `scene("yard.glb", { Lift = { rate = 2 } })`, makes a platform of each mesh and empty.
---@class base.scene
---It gives them by name. Custom properties are set over each, and then its table of `fields`.
---@overload fun(path: string, fields?: table<string, PlatformFields>): table<string, Platform>
local scene = {}

return scene
