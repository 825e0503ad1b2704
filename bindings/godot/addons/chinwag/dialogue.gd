class_name ChinwagDialogue
extends Node
## Plays a story, and tells the game of each event by a signal or a callback.
##
## Any method may be called from a handler or callback. What follows from it is delivered once that
## handler has returned, so calls never nest.

signal talk_started(talk: String)
signal line_shown(line: ChinwagLine)
signal menu_shown(menu: ChinwagMenu)
## A query or command that nothing is bound to. Go on with [method answer] or [method advance].
signal call_requested(request: ChinwagCall)
signal talk_ended(outcome: String, talk: String)
## The playthrough, story or language has changed. Each open talk then shows its event again.
signal restored(notes: PackedStringArray)
## A load, rollback or restart has undone what was said. [signal restored] follows.
signal rewound
## A variable is not as this last gave it, whatever the cause. It begins by giving them all.
## [param whose] names the npc or player, if any. The value is null if the variable is gone.
signal variable_changed(variable: String, value: Variant, whose: String)
## Something was refused, or a script is wrong. With no listener, it goes to Godot's output.
signal failed(message: String)

enum Step { NEXT, RESUME }

const RELOAD_INTERVAL := 0.2
## Past this, the rest waits for the next frame, so an endless talk cannot freeze the game.
const STEPS_AT_ONCE := 10_000

## Any script of the project, or a compiled file. Changing it keeps the playthrough.
@export var story: ChinwagStory:
	set(value):
		story = value
		_relink()
## In load order. Assign a new array to turn a mod on or off in play.
@export var mods: Array[ChinwagStory] = []:
	set(value):
		mods = value
		_relink()
## A tag such as `pt-BR` or `zh_TW`. If it is empty, the scripts' own text is shown.
@export var language := "":
	set(value):
		language = value
		if _session.is_open() and _translate():
			_show_again(PackedStringArray())
## Its methods `query_NAME` and `command_NAME` answer the script. A dot in a name is `_`.
@export var host: Node
## Whether edited scripts take effect at once. An exported game has none to watch.
@export var hot_reload := true

## The playthrough itself, for variables, tags, data and the lines that are coming.
var session: ChinwagSession:
	get:
		if not _session.is_open() and story:
			restart()
		return _session

var _session := ChinwagSession.new()
var _bound: Dictionary[String, Callable] = {}
var _due: Dictionary[String, Step] = {}
var _signals: Array[Callable] = []
## The calls that the game has in hand, and those among them whose callback is yet to return.
var _calls: Dictionary[String, ChinwagCall] = {}
## The id of each such callback's object.
var _running: Dictionary[String, int] = {}
var _is_delivering := false
var _linked: Array = []
var _errors := PackedStringArray()
var _since_reload := 0.0


func _process(delta: float) -> void:
	_since_reload += delta
	if hot_reload and _since_reload >= RELOAD_INTERVAL:
		_since_reload = 0.0
		_relink()
	# A listener needs the first values, though no talk has begun. One try is enough.
	if story and not _linked and not _session.is_open() and variable_changed.has_connections():
		restart()
	# Godot drops a freed object's coroutines, so the talk would wait for ever.
	for talk: String in _running.keys():
		if _running.get(talk) and not is_instance_id_valid(_running[talk]):
			_give_up(_calls[talk], "was cut short", "its object was freed")
	_deliver()


## Begins a new playthrough. The first begins by itself, with a random seed.
func restart(dice_seed: int = randi()) -> bool:
	if not story:
		return _fail("the dialogue has no `story`")
	var was_open := _session.is_open()
	_refresh()
	if not story.bytes or not _check(_session.open(story.bytes, _mod_files(), dice_seed)):
		return false
	_translate()
	_warn_of_issues()
	return _rewound(PackedStringArray()) if was_open else true


## Opens a talk at a module, section or statement; by default, at the project's `start`.
func start(at := "", talk := "", npc := "npc", player := "player") -> bool:
	if not _check(session.start(talk, at, npc, player)):
		return false
	_signals.append(talk_started.emit.bind(talk))
	return _go_on(talk)


## Goes on from a line, or from a command that came by [signal call_requested].
func advance(talk := "") -> void:
	# Reading `session` loads the story, so that a call before `start` is refused for that.
	if session and not _running.has(talk):
		_go_on(talk)


## Picks a choice, counted from 0 with the disabled ones included, and goes on.
func choose(index: int, talk := "") -> bool:
	return _check(session.choose(talk, index)) and _go_on(talk)


func answer(value: Variant, talk := "") -> bool:
	return _check(session.answer(talk, value)) and _go_on(talk)


## The player walks away. Any `on end` blocks play, and then the talk ends.
func stop(talk := "") -> bool:
	return _check(session.stop(talk)) and _go_on(talk)


func is_talking(talk := "") -> bool:
	return talk in _session.talks()


## Has a query or command call this, in place of the host's method. It may `await`.
func bind(call_name: String, callback: Callable) -> void:
	_bound[call_name] = callback


func get_variable(variable: String) -> Variant:
	var value: Variant = session.get_variable(variable)
	_check(value != null)
	return value


func set_variable(variable: String, value: Variant) -> bool:
	if not _check(session.set_variable(variable, value)):
		return false
	_deliver()
	return true


## The playthrough and its open talks. Every other binding reads the same bytes.
func save() -> PackedByteArray:
	var bytes := session.save()
	_check(not bytes.is_empty())
	return bytes


func load_save(bytes: PackedByteArray) -> bool:
	return _check(session.load_save(bytes)) and _rewound(_session.notes)


func snapshot() -> ChinwagSnapshot:
	return session.snapshot()


func roll_back(to: ChinwagSnapshot) -> bool:
	return _check(session.roll_back(to)) and _rewound(_session.notes)


func _go_on(talk: String) -> bool:
	_calls.erase(talk)
	_running.erase(talk)
	_due[talk] = Step.NEXT
	_deliver()
	return true


func _rewound(notes: PackedStringArray) -> bool:
	_calls.clear()
	_running.clear()
	_due.clear()
	_signals.append(rewound.emit)
	_show_again(notes)
	return true


func _show_again(notes: PackedStringArray) -> void:
	_signals.append(restored.emit.bind(notes))
	for talk: String in _session.talks():
		if not _calls.has(talk) and not _due.has(talk):
			_due[talk] = Step.RESUME
	_deliver()


func _deliver() -> void:
	if _is_delivering:
		return
	_is_delivering = true
	for _step: int in STEPS_AT_ONCE:
		if _signals or _queue_changes():
			var emit: Callable = _signals.pop_front()
			emit.call()
		elif _due:
			_step_talk(_due.keys()[0])
		else:
			break
	_is_delivering = false


func _queue_changes() -> bool:
	if variable_changed.has_connections():
		for change: Array in _session.changes():
			_signals.append(variable_changed.emit.bindv(change))
	return not _signals.is_empty()


func _step_talk(talk: String) -> void:
	var event := _session.waiting(talk) if _due[talk] == Step.RESUME else null
	_due.erase(talk)
	if not event:
		event = _session.next(talk)
	if event is ChinwagLine:
		line_shown.emit(event)
	elif event is ChinwagMenu:
		menu_shown.emit(event)
	elif event is ChinwagCall:
		_carry_out(event as ChinwagCall)
	elif event is ChinwagEnd:
		talk_ended.emit((event as ChinwagEnd).outcome, talk)
	else:
		_fail(_session.error)
		if _session.is_fault:
			_signals.append(talk_ended.emit.bind("", talk))


func _carry_out(request: ChinwagCall) -> void:
	var talk := request.talk
	var callback := _callback_for(request)
	var result: Variant = request.stand_in
	_calls[talk] = request
	if callback.is_valid():
		_running[talk] = callback.get_object_id()
		var results := await _invoke(callback, request.args)
		# A stop, load or rollback in the meantime has made the result void.
		if _calls.get(talk) != request:
			return
		if not results:
			var cause := "its method must take %s" % var_to_str(request.args)
			_give_up(request, "could not be called", cause)
			return
		result = results[0]
	elif call_requested.has_connections():
		call_requested.emit(request)
		return
	else:
		push_warning("Chinwag: nothing is bound to `%s`" % request.name)
	_calls.erase(talk)
	_running.erase(talk)
	# A reload in the meantime may have moved the talk on.
	var awaited := _session.waiting(talk) as ChinwagCall
	if request.returns and awaited and awaited.name == request.name:
		if not _session.answer(talk, result):
			_give_up(request, "has no fit answer", _session.error)
			return
	_due[talk] = Step.RESUME
	_deliver()


## Gives nothing if the arguments do not fit, which `callv` would pass over in silence.
func _invoke(callback: Callable, args: Array) -> Array:
	return [await callback.bindv(args).call()]


func _give_up(request: ChinwagCall, trouble: String, cause: String) -> void:
	_calls.erase(request.talk)
	_running.erase(request.talk)
	if _session.stop(request.talk):
		_due[request.talk] = Step.NEXT
	_fail("`%s` %s, so the talk is stopped: %s" % [request.name, trouble, cause])


func _callback_for(request: ChinwagCall) -> Callable:
	if _bound.has(request.name) or not is_instance_valid(host):
		return _bound.get(request.name, Callable())
	# The prefix keeps a mod from calling `free` or any other method of the host.
	var prefix := "query_" if request.is_query else "command_"
	return Callable(host, prefix + request.name.replace(".", "_"))


## Brings the story and the mods up to date, and says whether any differs from what is playing.
func _refresh() -> bool:
	var contents := []
	var errors := PackedStringArray()
	for part: ChinwagStory in _parts():
		part.refresh()
		contents.append([part, part.version])
		for error: String in part.errors:
			if error not in _errors and error not in errors:
				_signals.append(failed.emit.bind(error))
			errors.append(error)
	_errors = errors
	var has_changed := contents != _linked
	_linked = contents
	return has_changed


func _relink() -> void:
	if not _session.is_open() or not story or not _refresh() or not story.bytes:
		return
	if _check(_session.reload(story.bytes, _mod_files())):
		_translate()
		_warn_of_issues()
		_show_again(_session.notes)


func _parts() -> Array[ChinwagStory]:
	var parts: Array[ChinwagStory] = [story]
	for part: ChinwagStory in mods:
		if part:
			parts.append(part)
	return parts


func _mod_files() -> Dictionary:
	var files := {}
	for part: ChinwagStory in _parts().slice(1):
		if files.has(part.mod_name()):
			_fail("%s: an earlier mod has this name" % part.path)
		elif part.bytes:
			files[part.mod_name()] = part.bytes
	return files


func _translate() -> bool:
	var files: Array[Dictionary] = []
	for part: ChinwagStory in _parts():
		for file: PackedByteArray in part.translations:
			files.append({"bytes": file, "mod": "" if part == story else part.mod_name()})
	return _check(_session.set_language(language, files))


func _warn_of_issues() -> void:
	for issue: String in _session.issues():
		push_warning("Chinwag: " + issue)


func _check(has_succeeded: bool) -> bool:
	return has_succeeded or _fail(_session.error)


func _fail(message: String) -> bool:
	if failed.has_connections():
		_signals.append(failed.emit.bind(message))
		_deliver()
	else:
		push_error("Chinwag: " + message)
	return false
