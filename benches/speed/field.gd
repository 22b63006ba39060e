# The scenes of field.lua and library.lua in Godot 3. It prints each physics tick's milliseconds.
# SCENE is "functions", "library" or "walkers".
extends SceneTree


class Tile extends KinematicBody:
	var number: int
	var rest: Vector3
	var clock := 0.0

	func pose() -> Transform:
		var sway := Vector3(sin(clock + number), sin(2 * clock + number) / 2, 0)
		return Transform(Basis(Vector3.UP, deg2rad(30 * clock)), rest + sway)

	func _physics_process(dt):
		clock += dt
		transform = pose()


class WavingTile extends Tile:
	func pose() -> Transform:
		return Transform(Basis(Vector3.UP, deg2rad(30 * clock)), rest + Vector3.RIGHT * sin(TAU * clock / 6))


class Passenger extends KinematicBody:
	var fall := 0.0

	func _physics_process(dt):
		fall = move_and_slide_with_snap(Vector3.UP * (fall - 9.81 * dt), Vector3.DOWN / 2, Vector3.UP).y


class Walker extends KinematicBody:
	var fall := 0.0
	var clock := 0.0

	func _physics_process(dt):
		clock += dt
		var velocity := Vector3(cos(4 * clock), fall - 9.81 * dt, sin(4 * clock))
		fall = move_and_slide_with_snap(velocity, Vector3.DOWN / 2, Vector3.UP).y


var stamps := []


func place(body: KinematicBody, shape: Shape, turn: Basis):
	body.shape_owner_add_shape(body.create_shape_owner(body), shape)
	body.shape_owner_set_transform(0, Transform(turn))
	root.add_child(body)


func stand(body: KinematicBody, tile: Vector3):
	var pill := CapsuleShape.new()
	pill.radius = 0.4
	body.translation = tile + Vector3.UP * 1.2
	place(body, pill, Basis(Vector3.RIGHT, PI / 2))


func _initialize():
	var scene := OS.get_environment("SCENE")
	var total := int(OS.get_environment("COUNT"))
	var row := int(ceil(sqrt(total)))
	var width := 2 if scene == "functions" else 3
	var slab := BoxShape.new()
	slab.extents = Vector3(width, 0.5, width) / 2
	for number in total:
		var tile: Tile = Tile.new() if scene == "functions" else WavingTile.new()
		tile.number = number
		tile.rest = Vector3(number % row * 6, 0, number / row * 6)
		tile.transform = tile.pose()
		place(tile, slab, Basis())
		if scene == "walkers" and number > 0:
			stand(Walker.new(), tile.rest)
	stand(Passenger.new(), Vector3.ZERO)


func _iteration(_dt):
	stamps.append(OS.get_ticks_usec())
	if stamps.size() > 120:
		for tick in range(31, stamps.size()):
			print((stamps[tick] - stamps[tick - 1]) / 1000.0)
		quit()
