class_name Figure
extends Sprite2D
## Somebody on the quay. Its position is between its feet.

const SPEED := 320.0
const PORTRAIT_SIZE := 264.0
const BODY := Rect2(-70, -190, 140, 195)

## The module that plays when the player talks to them.
@export var module := ""
## The middle of their face, in the picture's pixels.
@export var face := Vector2(300, 210)

var _stride := 0.0


func portrait() -> Texture2D:
	var crop := AtlasTexture.new()
	crop.atlas = texture
	crop.region = Rect2(face, Vector2.ZERO).grow(PORTRAIT_SIZE / 2.0)
	return crop


func covers(point: Vector2) -> bool:
	return BODY.has_point(point - position)


## Takes one frame's step, and says whether it has arrived.
func walk_to(x: float, delta: float) -> bool:
	if x != position.x:
		flip_h = x < position.x
	position.x = move_toward(position.x, x, SPEED * delta)
	var has_arrived := is_equal_approx(position.x, x)
	_stride = 0.0 if has_arrived else _stride + delta * 14.0
	rotation = sin(_stride) * 0.06
	return has_arrived
