# field.lua's scene in Godot 3. It prints each physics tick's milliseconds.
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


class Passenger extends KinematicBody:
	var fall := 0.0

	func _physics_process(dt):
		fall = move_and_slide_with_snap(Vector3.UP * (fall - 9.81 * dt), Vector3.DOWN / 2, Vector3.UP).y


var stamps := []


func place(body: KinematicBody, shape: Shape, turn: Basis):
	body.shape_owner_add_shape(body.create_shape_owner(body), shape)
	body.shape_owner_set_transform(0, Transform(turn))
	root.add_child(body)


func _initialize():
	var total := int(OS.get_environment("COUNT"))
	var row := int(ceil(sqrt(total)))
	var slab := BoxShape.new()
	slab.extents = Vector3(2, 0.5, 2) / 2
	for number in total:
		var tile := Tile.new()
		tile.number = number
		tile.rest = Vector3(number % row * 6, 0, number / row * 6)
		tile.transform = tile.pose()
		place(tile, slab, Basis())
	var passenger := Passenger.new()
	var pill := CapsuleShape.new()
	pill.radius = 0.4
	passenger.translation.y = 1.2
	place(passenger, pill, Basis(Vector3.RIGHT, PI / 2))


func _iteration(_dt):
	stamps.append(OS.get_ticks_usec())
	if stamps.size() > 200:
		for tick in range(31, stamps.size()):
			print((stamps[tick] - stamps[tick - 1]) / 1000.0)
		quit()
