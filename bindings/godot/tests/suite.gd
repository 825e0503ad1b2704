extends SceneTree
## Runs each `test_` method of a script that extends this. An error that no test expects fails it.


class Errors:
	extends Logger
	var messages := PackedStringArray()

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		messages.append(code + rationale)


var dialogue: ChinwagDialogue
## What the dialogue has signalled, since the last `expect_heard`.
var heard: Array[String] = []
var folder := ""

var _errors := Errors.new()
var _temporary: DirAccess


func _initialize() -> void:
	OS.add_logger(_errors)
	await process_frame
	root.size = Vector2i(1280, 720)
	var tests := get_method_list().filter(
		func(it: Dictionary) -> bool: return it.name.begins_with("test_")
	)
	var failed := 0
	for test: Dictionary in tests:
		_temporary = DirAccess.create_temp("chinwag-" + test.name)
		folder = _temporary.get_current_dir()
		heard.clear()
		await call(test.name)
		for child: Node in root.get_children():
			child.queue_free()
		await frames()
		if _errors.messages:
			failed += 1
			printerr("FAILED ", test.name)
			_errors.messages.clear()
	print("%d passed, %d failed" % [tests.size() - failed, failed])
	OS.remove_logger(_errors)
	quit(1 if failed or not tests else 0)


func expect(actual: Variant, expected: Variant) -> void:
	if typeof(actual) != typeof(expected) or actual != expected:
		push_error("expected %s, but got %s" % [var_to_str(expected), var_to_str(actual)])


func expect_heard(expected: Array) -> void:
	expect(heard, expected)
	heard.clear()


## Takes an error or warning out of Godot's output.
func expect_logged(part: String) -> void:
	for message: String in _errors.messages:
		if part in message:
			_errors.messages.erase(message)
			return
	push_error("no message holds `%s`" % part)


func write(file: String, text: String) -> String:
	var path := folder.path_join(file)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


## Makes `dialogue`, on a project that starts with one script.
func play(script: String) -> void:
	write("story/chinwag.toml", 'start = "inn"')
	dialogue = ChinwagDialogue.new()
	dialogue.story = ChinwagStory.open(write("story/inn.wag", script))
	listen()
	root.add_child(dialogue)


func listen() -> void:
	dialogue.line_shown.connect(func(line: ChinwagLine) -> void: heard.append(line.text))
	dialogue.menu_shown.connect(func(_menu: ChinwagMenu) -> void: heard.append("menu"))
	dialogue.talk_ended.connect(func(end: String, _talk: String) -> void: heard.append("end" + end))
	dialogue.failed.connect(func(message: String) -> void: heard.append("failed: " + message))


func frames(count := 3) -> void:
	for _frame: int in count:
		await process_frame


func seconds(time: float) -> void:
	await create_timer(time).timeout


func press(key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	await _send(event)


func press_pad(button: JoyButton) -> void:
	var event := InputEventJoypadButton.new()
	event.button_index = button
	await _send(event)


func click(point: Vector2) -> void:
	var motion := InputEventMouseMotion.new()
	motion.position = point
	Input.parse_input_event(motion)
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.position = point
	await _send(event)


func _send(event: InputEvent) -> void:
	for is_pressed: bool in [true, false]:
		event.pressed = is_pressed
		Input.parse_input_event(event.duplicate())
		await frames()
