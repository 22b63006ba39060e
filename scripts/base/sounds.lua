-- The player's sounds. Any mod may play the files too: world.play("base:sounds/coin.wav").
local check = require("check")

local sounds = {}

local STRIDE = 1.8 -- metres from one footfall to the next
local SOFT, HARD = 1.5, 8 -- landings, in metres a second

local SWITCH = "boolean or nil"
local FIELDS = { step = SWITCH, jump = SWITCH, land = SWITCH, crush = SWITCH, volume = "number or nil" }
local FILES = { step = "step.wav", jump = "jump.wav", land = "land.wav", crush = "thud.wav" }

---Gives the player steps, a jump, a landing, and a thud when crushed. `false` leaves one out. `volume` is 1.
---@param fields? { step?: boolean, jump?: boolean, land?: boolean, crush?: boolean, volume?: number }
function sounds.player(fields)
  fields = check.fields("sounds.player", fields, FIELDS)
  local function play(name, volume, pitch)
    if fields[name] == false then return end
    world.play("base:sounds/" .. FILES[name], { volume = volume * (fields.volume or 1), pitch = pitch })
  end

  on("jump", function() play("jump", 1) end)
  on("crush", function() play("crush", 1) end)
  on("land", function()
    if player.impact > SOFT then play("land", math.min(1, player.impact / HARD)) end
  end)

  local strides = 0.5
  on("tick", function(dt)
    if not player.grounded then return end
    local before = math.floor(strides)
    strides = strides + vector.magnitude(player.move) * player.speed * dt / STRIDE
    -- The two feet differ a little, or the steps would sound like a clock.
    if math.floor(strides) > before then play("step", 1, 0.94 + 0.12 * (before % 2)) end
  end)
end

return check.library("sounds", sounds)
