extends SceneTree
## Steps a second through GDScript. Run it in a project that has the addon:
## godot --headless --path PROJECT --script /path/to/bench.gd -- STORY.wagc

const STEPS := 200_000

var _dialogue := ChinwagDialogue.new()
var _policy := 1
var _steps := 0
var _letters := 0


func _initialize() -> void:
	_dialogue.story = ChinwagStory.open(OS.get_cmdline_user_args()[0])
	_dialogue.line_shown.connect(_read)
	_dialogue.menu_shown.connect(_read)
	for play: Callable in [_pull, _listen]:
		_dialogue.restart(1)
		_policy = 1
		_steps = 0
		_letters = 0
		var began := Time.get_ticks_usec()
		play.call()
		var rate := _steps * 1e6 / (Time.get_ticks_usec() - began)
		print("%s: %d steps a second, %d letters" % [play.get_method(), rate, _letters])
	_dialogue.free()
	quit()


func _pull() -> void:
	var session := _dialogue.session
	session.start("", "", "npc", "player")
	while _steps < STEPS:
		var event := session.next("")
		_read(event)
		if event is ChinwagMenu:
			session.choose("", _pick(event))


func _listen() -> void:
	var menus: Array[ChinwagMenu] = []
	_dialogue.menu_shown.connect(func(menu: ChinwagMenu) -> void: menus.append(menu))
	_dialogue.start()
	while _steps < STEPS and _dialogue.is_talking():
		if menus:
			_dialogue.choose(_pick(menus.pop_back()))
		else:
			_dialogue.advance()


func _read(event: RefCounted) -> void:
	_steps += 1
	if event is ChinwagLine:
		_letters += event.speaker.length() + event.text.length()
	else:
		for choice: ChinwagChoice in event.choices:
			_letters += choice.text.length()


func _pick(menu: ChinwagMenu) -> int:
	_policy = (_policy * 1_664_525 + 1_013_904_223) & 0xFFFF_FFFF
	return (_policy >> 16) % menu.choices.size()
