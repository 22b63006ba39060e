---@meta

---@class base.sounds
local sounds = {}

---Gives the player steps, a jump, a landing, and a thud when crushed. `false` leaves one out. `volume` is 1.
---@param fields? { step?: boolean, jump?: boolean, land?: boolean, crush?: boolean, volume?: number }
function sounds.player(fields) end

return sounds
