-- Play it on top of any level: teacup obby double_jump
local DASH_COOLDOWN = 0.8

input.bind("dash", "shift", "pad_east")

state.air_jumps = state.air_jumps or 0
state.cooldown = state.cooldown or 0

on("tick", function(dt)
  if player.grounded then state.air_jumps = 0 end
  -- `can_jump` covers coyote time, so a late first jump is not taken for the second.
  if input.pressed("jump") and not player.can_jump and state.air_jumps < world.settings.jumps then
    -- Another mod's wall jump, say, must not fire on the same press.
    input.consume("jump")
    state.air_jumps = state.air_jumps + 1
    local sideways = player.velocity - player.up * vector.dot(player.velocity, player.up)
    player:launch(sideways + player.up * player.jump_speed)
  end

  state.cooldown = math.max(0, state.cooldown - dt)
  if input.pressed("dash") and state.cooldown == 0 then
    state.cooldown = DASH_COOLDOWN
    -- Adding to the velocity keeps that of whatever is being ridden.
    player.velocity = player.velocity + player.facing * (world.settings.dash_speed - player.speed)
  end
end)
