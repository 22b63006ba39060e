-- Play it on top of any level: teacup obby double_jump
local DASH_SPEED, DASH_COOLDOWN = 18, 0.8

input.bind("dash", "shift", "pad_east")

state.cooldown = state.cooldown or 0

on("tick", function(dt)
  if player.grounded then state.has_jumped_again = false end
  -- `can_jump` covers coyote time, so a late first jump is not taken for the second.
  if input.pressed("jump") and not player.can_jump and not state.has_jumped_again then
    state.has_jumped_again = true
    local sideways = player.velocity - player.up * vector.dot(player.velocity, player.up)
    player:launch(sideways + player.up * player.jump_speed)
  end

  state.cooldown = math.max(0, state.cooldown - dt)
  if input.pressed("dash") and state.cooldown == 0 then
    state.cooldown = DASH_COOLDOWN
    -- Adding to the velocity keeps that of whatever is being ridden.
    player.velocity = player.velocity + player.facing * (DASH_SPEED - player.speed)
  end
end)
