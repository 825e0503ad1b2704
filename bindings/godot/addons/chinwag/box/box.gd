class_name ChinwagBox
extends PanelContainer
## A dialogue box for one talk of a [ChinwagDialogue]. Instantiate `box.tscn`.

## The whole line is now visible.
signal typed
## A timed menu has run out, and its default is about to be taken.
signal timed_out

const ChoiceRow := preload("choice_row.gd")
const Clock := preload("clock.gd")
const Said := preload("said.gd")
const VOICE_EXTENSIONS: PackedStringArray = ["ogg", "wav", "mp3"]
## For a `<pause/>` that gives no time.
const DEFAULT_PAUSE := 0.5
## The share of the screen's height past which choices scroll.
const TALLEST_MENU := 0.5
## Past so many pieces the box waits for the player, so that an endless line cannot freeze the game.
const MOST_PIECES := 100
## How long after a timeout a key or click is taken to be meant for the menu that has gone.
const LATE_PICK_WAIT := 0.5

@export var dialogue: ChinwagDialogue:
	set(value):
		_listen(false)
		dialogue = value
		_listen(true)
		_catch_up()
@export var talk := ""
## By a line's or its character's `[#portrait: name]`, or else by the character's name.
@export var portraits: Dictionary[String, Texture2D] = {}
## With 0, lines appear at once.
@export var letters_per_second := 50.0
## Multiplies a menu's `[#timeout]`. With 0, no clock runs.
@export var timeout_scale := 1.0
## How a choice's `[#price: 4]` is shown.
@export var price_format := "{price}"
## Holds `KEY.ogg`, `.wav` or `.mp3` for each voice key, and other languages' as `de/KEY.ogg`.
@export_dir var voice_folder := "res://voice"

var _line: ChinwagLine
var _said := Said.new()
## Whether the line that was said last stays above the menu that follows it.
var _leads_in := false
## Whether the player has skipped the typing of this line, and so of the pieces that are to come.
var _is_hurried := false
var _recordings: Array[AudioStream] = []
var _rows: Array[ChoiceRow] = []
var _pauses: Dictionary[int, float] = {}
var _time_in_hand := 0.0
var _clock: Clock
var _default := -1
var _deaf_for := 0.0

@onready var _portrait: TextureRect = %Portrait
@onready var _name: Label = %Name
@onready var _text: ChinwagText = %Text
@onready var _scroll: ScrollContainer = %Scroll
@onready var _choices: Container = %Choices
@onready var _more: Control = %More
@onready var _voice: AudioStreamPlayer = %Voice


func _enter_tree() -> void:
	if not has_node("%Text"):
		push_error("Chinwag: a bare ChinwagBox has no parts; instantiate `box/box.tscn`")
	elif is_node_ready():
		_catch_up.call_deferred()


func _ready() -> void:
	_choices.minimum_size_changed.connect(_fit_choices)
	_voice.finished.connect(_play_next_recording)
	_clock = Clock.new()
	_clock.ran_out.connect(_take_default)
	_text.add_sibling(_clock)
	_catch_up()


func _process(delta: float) -> void:
	if visible and not is_instance_valid(dialogue):
		_close()
	_deaf_for = maxf(_deaf_for - delta, 0.0)
	if not is_typing():
		return
	_time_in_hand += delta
	while is_typing():
		var at := _text.visible_characters
		var wait: float = 1.0 / letters_per_second + _pauses.get(at, 0.0)
		if _time_in_hand < wait:
			break
		_time_in_hand -= wait
		if at + 1 >= _said.text.length():
			_finish_typing()
		else:
			_text.visible_characters = at + 1


func _gui_input(event: InputEvent) -> void:
	_unhandled_input(event)


func _unhandled_input(event: InputEvent) -> void:
	if not is_visible_in_tree() or not event.is_pressed() or event.is_echo():
		return
	var number := _number_of(event)
	var is_click: bool = event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT
	# Godot's own `ui_accept` has no button of a pad.
	var is_pad: bool = event is InputEventJoypadButton and event.button_index == JOY_BUTTON_A
	var is_accept := is_pad or event.is_action("ui_accept")
	if _line and (is_click or is_accept):
		accept_event()
		if not _deaf_for:
			proceed()
	elif _rows and (number > 0 or is_accept):
		accept_event()
		for index: int in _rows.size():
			if index + 1 == number or (is_accept and _rows[index].button.has_focus()):
				_pick(index)
				break


func is_typing() -> bool:
	return _line != null and _text.visible_characters >= 0


## Shows the rest of the line, or if it is all there, goes on.
func proceed() -> void:
	if is_typing():
		_is_hurried = true
		_finish_typing()
	elif _line and is_instance_valid(dialogue):
		_leave_line()
		# The game may have gone on by itself, to a command that is not the box's to finish.
		if dialogue.session.waiting(talk) is ChinwagLine:
			dialogue.advance(talk)


func _listen(is_on: bool) -> void:
	if not is_instance_valid(dialogue):
		return
	var handlers: Dictionary[Signal, Callable] = {
		dialogue.line_shown: _show_line,
		dialogue.menu_shown: _show_menu,
		dialogue.talk_ended: _on_talk_ended,
		dialogue.restored: _on_restored,
		dialogue.rewound: _said.clear,
	}
	for event: Signal in handlers:
		if is_on:
			event.connect(handlers[event])
		else:
			event.disconnect(handlers[event])


## A talk may have begun without this box, as in an earlier scene.
func _catch_up() -> void:
	if not _is_live():
		return
	_said.clear()
	_close()
	if is_instance_valid(dialogue) and dialogue.is_talking(talk):
		var event := dialogue.session.waiting(talk)
		if event is ChinwagLine:
			_show_line(event)
		elif event is ChinwagMenu:
			_show_menu(event)


func _is_live() -> bool:
	return is_node_ready() and is_inside_tree()


func _draw_line() -> void:
	var line := _said.pieces[0]
	_name.text = line.speaker
	_name.visible = not line.speaker.is_empty()
	var own := dialogue.session.character_data(line.character)
	var key := str(_said.data.get("portrait", own.get("portrait", line.character)))
	_portrait.texture = portraits.get(key, portraits.get(line.character))
	_portrait.visible = _portrait.texture != null
	_text.show()
	_text.show_text(_said.text, _said.markup)


func _show_line(line: ChinwagLine) -> void:
	if line.talk != talk or not _is_live():
		return
	if not line.continues:
		_leave_line()
	_open()
	_line = line
	_leads_in = true
	var shown := _said.text.length() if line.continues else 0
	_said.add(line, dialogue.snapshot())
	_draw_line()
	_more.hide()
	_text.visible_characters = shown
	_time_in_hand = 0.0
	_pauses.clear()
	for tag: ChinwagTag in _said.markup:
		if tag.name == "pause":
			var seconds: float = (
				tag.value if tag.value is float or tag.value is int else DEFAULT_PAUSE
			)
			_pauses[tag.start] = _pauses.get(tag.start, 0.0) + seconds
	_speak(line.voice)
	if letters_per_second <= 0.0 or _is_hurried:
		_finish_typing()


func _show_menu(menu: ChinwagMenu) -> void:
	if menu.talk != talk or not _is_live():
		return
	# The game has answered the last menu by itself.
	if _rows:
		_leads_in = false
	_leave_line()
	_open()
	_hide_line()
	if _leads_in and _said.pieces:
		_draw_line()
	var buttons: Array[Button] = []
	for choice: ChinwagChoice in menu.choices:
		var price := price_format.format(choice.data) if choice.data.has("price") else ""
		var row := ChoiceRow.new(_rows.size() + 1, choice, price)
		row.button.pressed.connect(_pick.bind(_rows.size()))
		_rows.append(row)
		_choices.add_child(row)
		if choice.enabled:
			buttons.append(row.button)
	for index: int in buttons.size():
		buttons[index].focus_neighbor_top = buttons[index - 1].get_path()
		buttons[index - 1].focus_neighbor_bottom = buttons[index].get_path()
	_scroll.show()
	_scroll.scroll_vertical = 0
	if buttons:
		buttons[0].grab_focus()
	_default = Clock.default_of(menu)
	if _default >= 0 and timeout_scale > 0.0:
		_rows[_default].button.grab_focus()
		_clock.start(menu.data.timeout * timeout_scale)


func _take_default() -> void:
	# The game may have chosen by itself, and be in a command.
	if not is_instance_valid(dialogue) or dialogue.session.waiting(talk) is not ChinwagMenu:
		return
	var row := _rows[_default]
	_deaf_for = LATE_PICK_WAIT
	timed_out.emit()
	# A listener may have moved the talk on.
	if row in _rows:
		_choose(_default)


func _pick(index: int) -> void:
	if not _deaf_for:
		_choose(index)


func _choose(index: int) -> void:
	if is_instance_valid(dialogue) and index < _rows.size() and not _rows[index].button.disabled:
		_leads_in = false
		_clear_choices()
		dialogue.choose(index, talk)


func _finish_typing() -> void:
	_text.visible_characters = -1
	var may_go_on := is_instance_valid(dialogue) and _said.pieces.size() < MOST_PIECES
	if may_go_on and dialogue.session.is_continued(talk):
		dialogue.advance(talk)
		return
	_is_hurried = false
	_more.show()
	typed.emit()


func _speak(key: String) -> void:
	var tag := dialogue.language.replace("_", "-")
	var folders: Array[String] = [tag]
	for translation: String in dialogue.session.translations():
		folders.append_array([translation, translation.replace("_", "-")])
	folders.append_array([tag.get_slice("-", 0), ""])
	for folder: String in folders:
		for extension: String in VOICE_EXTENSIONS:
			var path := voice_folder.path_join(folder).path_join(key + "." + extension)
			if ResourceLoader.exists(path, "AudioStream"):
				_recordings.append(load(path))
				if not _voice.playing:
					_play_next_recording()
				return


func _play_next_recording() -> void:
	if _recordings:
		_voice.stream = _recordings.pop_front()
		_voice.play()


func _on_talk_ended(_outcome: String, ended: String) -> void:
	if ended == talk and is_node_ready():
		_said.clear()
		_close()


func _on_restored(_notes: PackedStringArray) -> void:
	if not is_node_ready():
		return
	# The piece that the talk is at will be shown again.
	var is_repeated := dialogue.session.waiting(talk) is ChinwagLine
	_said.reword(dialogue.session, _said.pieces.size() - int(is_repeated))
	_close()


func _open() -> void:
	_clear_choices()
	var server := TextServerManager.get_primary_interface()
	var is_rtl := server.is_locale_right_to_left(dialogue.language.replace("-", "_"))
	var direction := LAYOUT_DIRECTION_RTL if is_rtl else LAYOUT_DIRECTION_LTR
	(%Contents as Control).layout_direction = direction if dialogue.language else layout_direction
	show()


func _close() -> void:
	_leave_line()
	_clear_choices()
	_hide_line()
	hide()


func _hide_line() -> void:
	for part: Control in [_portrait, _name, _text]:
		part.hide()


func _leave_line() -> void:
	_line = null
	_text.visible_characters = -1
	_is_hurried = false
	_more.hide()
	_recordings.clear()
	_voice.stop()


func _clear_choices() -> void:
	for row: ChoiceRow in _rows:
		row.hide()
		row.queue_free()
	_rows.clear()
	_clock.hide()
	_scroll.hide()


func _fit_choices() -> void:
	var tallest := get_viewport_rect().size.y * TALLEST_MENU
	_scroll.custom_minimum_size.y = minf(_choices.get_combined_minimum_size().y, tallest)


## By a key's place, since some layouts need Shift for a digit.
func _number_of(event: InputEvent) -> int:
	var key := event as InputEventKey
	for zero: Key in [KEY_0, KEY_KP_0]:
		if key and key.physical_keycode > zero and key.physical_keycode <= zero + 9:
			return key.physical_keycode - zero
	return 0
