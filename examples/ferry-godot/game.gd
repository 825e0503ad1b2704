extends Node2D
## The Last Ferry: walks the player about the quay, and hosts the story.

const Words := preload("words.gd")
const GOOSE_MOD: ChinwagStory = preload("res://mods/goose/goose.wag")
const QUAY_START := 60.0
const QUAY_END := 1000.0
const TALKING_DISTANCE := 95.0
const FAR_BANK := Vector2(1130, 268)
const SAVE_PARTS := [TYPE_PACKED_BYTE_ARRAY, TYPE_PACKED_STRING_ARRAY, TYPE_FLOAT]

var save_file := "user://ferry.save"
var items := PackedStringArray()

var _goal := 0.0
var _visiting: Figure
var _has_landed := false

@onready var dialogue: ChinwagDialogue = $Dialogue
@onready var _box: ChinwagBox = %Box
@onready var _player: Figure = $Post
@onready var _goose: Figure = $Goose
@onready var _ferry: Sprite2D = $Ferry
@onready var _mooring := _ferry.position
@onready var _people: Array[Figure] = [$Maud, $Crake, $Tib]


func _ready() -> void:
	_goal = _player.position.x
	for figure: Figure in _people + [_goose]:
		_box.portraits[figure.name] = figure.portrait()
	%Save.pressed.connect(save_game)
	%Load.pressed.connect(load_game)
	%Language.pressed.connect(_next_language)
	%Mod.toggled.connect(_set_mod)
	dialogue.failed.connect(_announce)
	_set_language("en")


func _process(delta: float) -> void:
	if not dialogue.is_talking():
		_walk(delta)
	_show_state(delta)


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	var click := make_input_local(event) as InputEventMouseButton
	var pad := event as InputEventJoypadButton
	var is_click := click and click.button_index == MOUSE_BUTTON_LEFT
	if dialogue.is_talking():
		if event.is_action("ui_cancel") or (pad and pad.button_index == JOY_BUTTON_B):
			dialogue.stop()
	elif is_click:
		_goal = click.position.x
		_visit(_person_at(click.position))
	elif event.is_action("ui_accept") or (pad and pad.button_index == JOY_BUTTON_A):
		_visit(_person_near())


func query_hour() -> int:
	return Time.get_time_dict_from_system().hour


func command_give(item: String) -> void:
	items.append(item)


func command_sound(sound: String) -> void:
	await ($Chime as Chime).ring(sound)


func save_game() -> void:
	var playthrough := dialogue.save()
	if not playthrough:
		return
	var file := FileAccess.open(save_file + ".new", FileAccess.WRITE)
	var result := ERR_FILE_CANT_WRITE
	if file and file.store_buffer(var_to_bytes([playthrough, items, _player.position.x])):
		file.close()
		result = DirAccess.rename_absolute(save_file + ".new", save_file)
	_announce(_word("saved") if result == OK else "%s: %s" % [save_file, error_string(result)])


func load_game() -> void:
	if not FileAccess.file_exists(save_file):
		_announce(_word("no save"))
		return
	# Unlike a ConfigFile, these bytes can hold no object, so a shared save can run no code.
	var saved: Variant = bytes_to_var(FileAccess.get_file_as_bytes(save_file))
	if (
		saved is not Array
		or saved.map(func(part: Variant) -> int: return typeof(part)) != SAVE_PARTS
	):
		_announce("%s: %s" % [save_file, error_string(ERR_FILE_CORRUPT)])
	elif dialogue.load_save(saved[0]):
		items = saved[1]
		_goal = saved[2]
		_player.position.x = _goal
		_visiting = null


func _walk(delta: float) -> void:
	var push := Input.get_axis("ui_left", "ui_right")
	if push:
		_visiting = null
		_goal = _player.position.x + push * 20.0
	if _player.walk_to(clampf(_goal, QUAY_START, QUAY_END), delta) and _visiting:
		_player.flip_h = _visiting.position.x < _player.position.x
		dialogue.start(_visiting.module)
		_visiting = null


func _visit(person: Figure) -> void:
	_visiting = person
	if person:
		var side := -1.0 if _player.position.x < person.position.x else 1.0
		# The barrow is on Mr Crake's other side.
		_goal = person.position.x + (1.0 if person == $Crake else side) * TALKING_DISTANCE


func _person_at(point: Vector2) -> Figure:
	var index := _people.find_custom(func(person: Figure) -> bool: return person.covers(point))
	return _people[index] if index >= 0 else null


func _person_near() -> Figure:
	for person: Figure in _people:
		if absf(person.position.x - _player.position.x) <= TALKING_DISTANCE * 1.2:
			return person
	return null


# All of it is read from the story, so a load or a mod needs no further care.
func _show_state(delta: float) -> void:
	var state := dialogue.session.variables()
	if not state:
		return
	var purse: Array = ["%s: %d" % [_word("pence"), state.pence]] + Array(items).map(_word)
	%Purse.text = "  ·  ".join(purse)
	%Quest.text = _word(state.quest)
	%Hint.visible = not dialogue.is_talking()

	var near: Figure = null
	if not dialogue.is_talking():
		near = _person_at(get_local_mouse_position())
		near = near if near else _person_near()
	$Marker.visible = near != null
	if near:
		$Marker.position = near.position + Vector2(0, near.face.y / 3.0 - 268.0)

	_goose.visible = not dialogue.mods.is_empty()
	if state.get("has_goose", false):
		_goose.walk_to(_player.position.x + (65.0 if _player.flip_h else -65.0), delta)
	var has_crossed: bool = state.quest == "crossed"
	_ferry.position = _ferry.position.lerp(FAR_BANK if has_crossed else _mooring, delta * 0.5)
	var crossing := inverse_lerp(_mooring.y, FAR_BANK.y, _ferry.position.y)
	_ferry.scale = Vector2.ONE * lerpf(1.0, 0.25, crossing)
	_ferry.rotation = sin(Time.get_ticks_msec() / 900.0) * 0.02
	# They are aboard for as long as the crossing is being told.
	_has_landed = has_crossed and (_has_landed or not dialogue.is_talking())
	var is_aboard := has_crossed and not _has_landed
	for figure: Figure in [_player, $Maud, _goose]:
		figure.modulate.a = move_toward(figure.modulate.a, 0.0 if is_aboard else 1.0, delta * 2.0)


func _set_mod(is_on: bool) -> void:
	var mods: Array[ChinwagStory] = []
	if is_on:
		mods.append(GOOSE_MOD)
	dialogue.mods = mods


func _next_language() -> void:
	var next := (Words.LANGUAGES.find(dialogue.language) + 1) % Words.LANGUAGES.size()
	_set_language(Words.LANGUAGES[next])


func _set_language(language: String) -> void:
	_box.price_format = Words.of("price", language)
	dialogue.language = language
	for control: Control in [%Save, %Load, %Language, %Mod, %Hint]:
		control.text = _word(control.name.to_lower())


func _announce(message: String) -> void:
	%Notice.text = message
	%Notice.show()
	($NoticeTimer as Timer).start()


func _word(key: String) -> String:
	return Words.of(key, dialogue.language)
