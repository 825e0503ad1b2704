extends SceneTree
## The host for `bindings/conformance`. Events come through the node's signals and bindings.

var _dialogue := ChinwagDialogue.new()
var _snapshot: ChinwagSnapshot
var _built: String
var _save_to: String
var _load_from: String
var _session: ChinwagSession
var _asking := ""


func _initialize() -> void:
	var args := OS.get_cmdline_user_args()
	_built = args[1]
	_save_to = args[2]
	_load_from = args[3]
	_session = _dialogue.session
	_dialogue.line_shown.connect(_print_event)
	_dialogue.menu_shown.connect(_print_event)
	_dialogue.call_requested.connect(_print_event)
	_dialogue.talk_ended.connect(_print_end)
	_dialogue.failed.connect(_print_error)
	for row: String in FileAccess.get_file_as_string(args[0]).split("\n"):
		if row.begins_with("> "):
			print(row)
			if not _step(Array(row.substr(2).split(" "))):
				_print_error(_session.error)
	_dialogue.free()
	quit()


func _step(words: Array) -> bool:
	var done := true
	match words:
		["new", var dice, var game, ..]:
			done = _session.open(_file(game + ".wagc"), _mods(words.slice(3)), int(dice))
		["start", var talk, var at, var npc, var player]:
			done = _session.start(talk, at, npc, player)
		["next", var talk]:
			_asking = talk
			_dialogue.advance(talk)
		["choose", var talk, var index]:
			done = _session.choose(talk, int(index))
		["answer", var talk, var word]:
			done = _session.answer(talk, _parse(word))
		["stop", var talk]:
			done = _session.stop(talk)
		["waiting", var talk]:
			_print_event(_session.waiting(talk))
		["talks"]:
			_print_each("talk", _session.talks())
		["upcoming", var talk, var depth]:
			for line: Dictionary in _session.upcoming(talk, int(depth)):
				print("voice ", line.voice)
		["bind", var query, var word]:
			_dialogue.bind(query, _answer.bind(_parse(word)))
		["get", var variable]:
			done = _show(_session.get_variable(variable))
		["set", var variable, var word]:
			done = _session.set_variable(variable, _parse(word))
		["get-for", var npc, var player, var variable]:
			done = _show(_session.get_for(variable, npc, player))
		["set-for", var npc, var player, var variable, var word]:
			done = _session.set_for(variable, _parse(word), npc, player)
		["get-in", var talk, var variable]:
			done = _show(_session.get_in(talk, variable))
		["set-in", var talk, var variable, var word]:
			done = _session.set_in(talk, variable, _parse(word))
		["has-tag", var variable, var tag]:
			done = _show(_session.has_tag(variable, tag))
		["set-tag", var variable, var tag, var to]:
			done = _session.set_tag(variable, tag, to == "true")
		["changes"]:
			_dialogue.variable_changed.connect(_print_change)
			_dialogue.notification(Node.NOTIFICATION_PROCESS)
			_dialogue.variable_changed.disconnect(_print_change)
		["variables"]:
			_print_data("variable", _session.variables())
		["modules"]:
			_print_each("module", _session.modules())
		["issues"]:
			_print_each("issue", _session.issues())
		["data", var at]:
			_print_data("  data", _session.data(at))
			done = _session.error.is_empty()
		["character", var character]:
			_print_data("  data", _session.character_data(character))
		["save", var file]:
			FileAccess.open(_save_to.path_join(file), FileAccess.WRITE).store_buffer(
				_dialogue.save()
			)
		["load", var file]:
			done = _tell(
				_session.load_save(FileAccess.get_file_as_bytes(_load_from.path_join(file)))
			)
		["load-built", var file]:
			done = _tell(_session.load_save(_file(file)))
		["reload", var game, ..]:
			done = _tell(_session.reload(_file(game + ".wagc"), _mods(words.slice(2))))
		["language", var tag, ..]:
			var files: Array[Dictionary] = []
			for word: String in words.slice(2):
				files.append(
					{"bytes": _file(word.get_slice(":", 0)), "mod": (word + ":").get_slice(":", 1)}
				)
			done = _session.set_language(tag, files)
		["snapshot"]:
			_snapshot = _dialogue.snapshot()
		["rollback"]:
			done = _tell(_session.roll_back(_snapshot))
		_:
			print("error this is no step")
	return done


func _answer(...args: Array) -> Variant:
	var query := _session.waiting(_asking) as ChinwagCall
	_print_call("asked", query, args.slice(0, -1))
	return args[-1]


func _file(file: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(_built.path_join(file))


func _mods(names: Array) -> Dictionary:
	var files := {}
	for mod: String in names:
		files[mod] = _file(mod + ".wagc")
	return files


func _parse(word: String) -> Variant:
	var text := word.substr(2)
	match word[0]:
		"b":
			return text == "true"
		"i":
			return int(text)
		"f":
			return float(text)
		"l":
			return Array(text.trim_prefix("[").trim_suffix("]").split(",", false)).map(_parse)
	return text


func _spell(value: Variant) -> String:
	if value is Array:
		return "l:[%s]" % ",".join(value.map(_spell))
	var forms := {TYPE_BOOL: "b:%s", TYPE_INT: "i:%d", TYPE_FLOAT: "f:%.3f", TYPE_STRING: "t:%s"}
	return "-" if value == null else forms[typeof(value)] % value


func _or_dash(text: String) -> String:
	return text if text else "-"


func _show(value: Variant) -> bool:
	if not _session.error:
		print("value ", _spell(value))
	return _session.error.is_empty()


func _tell(done: bool) -> bool:
	if done:
		_print_each("note", _session.notes)
	return done


func _print_each(label: String, texts: PackedStringArray) -> void:
	for text: String in texts:
		print(label, " ", text)


func _print_data(label: String, data: Dictionary) -> void:
	for key: String in data:
		print(label, " ", key, " ", _spell(data[key]))


func _print_change(variable: String, value: Variant, whose: String) -> void:
	print("changed ", variable, " ", _or_dash(whose), " ", _spell(value))


func _print_error(message: String) -> void:
	print("fault " if _session.is_fault else "error ", message)


func _print_end(outcome: String, _talk: String) -> void:
	if not _session.is_fault:
		print("end ", _or_dash(outcome))


func _print_event(event: RefCounted) -> void:
	if event is ChinwagLine:
		print("line ", _or_dash(event.speaker), "|", _or_dash(event.character))
		print("  voice ", event.voice)
		if event.continues:
			print("  continues")
		_print_passage(event)
	elif event is ChinwagMenu:
		print("menu")
		_print_data("  data", event.data)
		for choice: ChinwagChoice in event.choices:
			print("choice ", "enabled" if choice.enabled else "disabled")
			_print_passage(choice)
			if choice.item != null:
				print("  item ", _spell(choice.item))
	elif event is ChinwagCall:
		_print_call("query" if event.is_query else "command", event, event.args)
	else:
		print("nothing")


func _print_call(label: String, request: ChinwagCall, args: Array) -> void:
	print(label, " ", request.name, " -> ", _or_dash(request.returns))
	_print_each("  arg", args.map(_spell))
	if request.stand_in != null:
		print("  stand-in ", _spell(request.stand_in))


func _print_passage(passage: RefCounted) -> void:
	var text: String = passage.text
	print("  text ", passage.module, "@", passage.id, " ", text)
	_print_data("  data", passage.data)
	for tag: ChinwagTag in passage.markup:
		var within := text.substr(tag.start, tag.end - tag.start)
		print("  tag %s %s %s[%s]" % [tag.name, _spell(tag.value), text.left(tag.start), within])
		_print_data("  attribute", tag.attributes)
