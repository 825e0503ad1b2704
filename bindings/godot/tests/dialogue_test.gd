extends "suite.gd"

const SHOP := """
global gold = 5
query Shop.stock(item: text) -> int
command pay(sum: int) -> bool
command wave()
Ida: {Shop.stock("eel")} eels. [@stock]
do wave() [@wave]
var paid = false
set paid = do pay(2) [@pay]
Ida: Paid: {paid}. [@paid]
"""


class Host:
	extends Node

	signal released

	var calls := 0

	# gdlint: ignore=function-name
	func query_Shop_stock(item: String) -> int:
		return item.length()

	func command_wave() -> void:
		pass

	func command_pay(sum: int) -> bool:
		calls += 1
		await released
		return sum == 2

	func wait() -> Signal:
		return released


func open_shop() -> Host:
	play(SHOP)
	var host := Host.new()
	root.add_child(host)
	dialogue.host = host
	dialogue.start()
	dialogue.advance()
	expect_heard(["3 eels."])
	return host


func test_a_command_is_awaited_and_run_once() -> void:
	var host := open_shop()
	dialogue.advance()
	dialogue.language = "de"
	write("story/inn.wag", SHOP.replace("Paid", "Settled"))
	await seconds(0.5)
	expect_heard([])
	host.released.emit()
	expect_heard(["Settled: true."])
	expect(host.calls, 1)


func test_a_stop_voids_an_awaited_command() -> void:
	var host := open_shop()
	dialogue.stop()
	dialogue.start()
	host.released.emit()
	expect_heard(["end", "3 eels."])


func test_a_load_asks_an_unanswered_command_again() -> void:
	var host := open_shop()
	dialogue.load_save(dialogue.save())
	host.released.emit()
	expect_heard(["Paid: true."])
	expect(host.calls, 2)


func test_unbound_calls_are_signalled() -> void:
	play(SHOP)
	dialogue.call_requested.connect(func(request: ChinwagCall) -> void: heard.append(request.name))
	dialogue.start()
	dialogue.answer(9)
	dialogue.advance()
	dialogue.advance()
	dialogue.answer(false)
	expect_heard(["Shop.stock", "9 eels.", "wave", "pay", "Paid: false."])


func test_an_unfit_answer_stops_the_talk() -> void:
	play(SHOP)
	dialogue.bind("Shop.stock", func(_item: String) -> Vector2: return Vector2.ONE)
	dialogue.start()
	expect("`Shop.stock` has no fit answer" in heard[0], true)
	expect(heard.slice(1), ["end"])


func test_a_script_cannot_call_the_hosts_other_methods() -> void:
	play("command queue_free()\ndo queue_free()\n: On.")
	dialogue.host = dialogue
	dialogue.start()
	expect_logged("nothing is bound to `queue_free`")
	expect(dialogue.is_queued_for_deletion(), false)
	expect_heard(["On."])


func test_an_endless_talk_driven_by_its_handlers_neither_nests_nor_hangs() -> void:
	play("global n = 0\nset n += 1\n: {n}\n* Again. -> start")
	dialogue.line_shown.connect(func(_line: ChinwagLine) -> void: dialogue.advance())
	dialogue.menu_shown.connect(func(_menu: ChinwagMenu) -> void: dialogue.choose(0))
	dialogue.start()
	var first: int = dialogue.get_variable("n")
	await frames(2)
	expect(first > 2000 and dialogue.get_variable("n") > first, true)


func test_any_method_may_be_called_from_any_handler() -> void:
	play(SHOP + "* Again. -> start\n* Leave.\non end\n    : Bye.")
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	var saved := dialogue.save()
	var moment := dialogue.snapshot()
	var acts: Array[Callable] = [
		dialogue.start,
		dialogue.start.bind("inn", "other"),
		dialogue.advance,
		dialogue.advance,
		dialogue.advance,
		dialogue.advance.bind("other"),
		dialogue.choose.bind(0),
		dialogue.answer.bind(1),
		dialogue.stop,
		dialogue.save,
		dialogue.load_save.bind(saved),
		dialogue.roll_back.bind(moment),
		dialogue.restart,
		dialogue.set.bind("language", "de"),
		dialogue.set_variable.bind("gold", 1),
	]
	var counts := {"depth": 0, "deepest": 0, "calls": 0}
	var meddle := func(..._args: Array) -> int:
		counts.depth += 1
		counts.calls += 1
		counts.deepest = maxi(counts.deepest, counts.depth)
		for _act: int in 2 if counts.calls < 3000 else 0:
			acts[dice.randi() % acts.size()].call()
		counts.depth -= 1
		return 1
	for event: String in [
		"talk_started", "line_shown", "menu_shown", "talk_ended", "restored", "failed"
	]:
		dialogue.connect(event, meddle)
	for callback: String in ["Shop.stock", "wave", "pay"]:
		dialogue.bind(callback, meddle)
	while counts.calls < 3000:
		dialogue.start()
	expect(counts.deepest, 1)
	await frames()
	dialogue.restart()
	heard.clear()
	dialogue.start()
	expect_heard(["1 eels."])


func test_talks_are_saved_and_rolled_back_together() -> void:
	play("npc: One, {npc}.\nnpc: Two, {npc}.")
	dialogue.start("", "a", "Ann")
	dialogue.start("", "b", "Bob")
	var moment := dialogue.snapshot()
	dialogue.advance("b")
	var saved := dialogue.save()
	heard.clear()
	dialogue.roll_back(moment)
	expect_heard(["One, Ann.", "One, Bob."])
	dialogue.load_save(saved)
	expect_heard(["One, Ann.", "Two, Bob."])


func test_mistakes_are_reported() -> void:
	play("global zero = 0\n: Hello.\n: {1 / zero}")
	dialogue.start()
	expect(dialogue.load_save(PackedByteArray([1, 2])), false)
	expect(dialogue.choose(-1), false)
	expect(dialogue.roll_back(null), false)
	expect(heard.filter(func(it: String) -> bool: return it.begins_with("failed")).size(), 3)
	heard.clear()
	dialogue.advance()
	expect_heard(["failed: inn.wag:3: cannot divide by zero", "end"])


func test_an_edit_shows_in_mid_talk_and_a_broken_one_does_not() -> void:
	write("story/topics/fog.wag", ": Fgo. [@fog]\n: Still. [@still]")
	play("call topics/fog [@call]")
	dialogue.start()
	write("story/topics/fog.wag", "\ufeff: Fog. [@fog]\r\n: Still. [@still]\r\n")
	await seconds(0.5)
	expect_heard(["Fgo.", "Fog."])
	write("story/topics/fog.wag", ": Fog. [@fog]\n-> nowhere")
	await seconds(0.7)
	expect_logged("topics/fog.wag:2:4: error")
	expect(heard.size() == 1 and "fog.wag:2:4" in heard.pop_back(), true)
	dialogue.advance()
	write("story/topics/fog.wag", ": Fog. [@fog]\n: Still foggy. [@still]")
	await seconds(0.5)
	expect_heard(["Still.", "Still foggy."])


func test_an_edited_translation_shows_in_mid_talk() -> void:
	var entry := 'msgctxt "inn@no"\nmsgid "No."\nmsgstr "%s"\n'
	write("story/locales/de.po", entry % "Nein.")
	play(": No. [@no]")
	dialogue.language = "de_AT"
	dialogue.start()
	write("story/locales/de.po", entry % "Niemals.")
	await seconds(0.5)
	dialogue.language = ""
	expect_heard(["Nein.", "Niemals.", "No."])


func test_a_story_that_starts_broken_plays_once_mended() -> void:
	play("-> nowhere")
	expect(dialogue.start(), false)
	expect_logged("inn.wag:1:4: error")
	write("story/inn.wag", ": Mended.")
	heard.clear()
	dialogue.start()
	expect_heard(["Mended."])


func test_a_method_that_does_not_fit_stops_the_talk() -> void:
	play('command give(item: text)\ndo give("ale")\n: Given.')
	for unfit: Callable in [func() -> void: pass, func(_count: int) -> void: pass]:
		dialogue.bind("give", unfit)
		dialogue.start()
		expect_logged("Invalid")
		expect("`give` could not be called" in heard.pop_front(), true)
		expect_heard(["end"])
	dialogue.bind("give", (func(a: String, b: String) -> void: heard.append(a + b)).bind("!"))
	dialogue.start()
	expect_heard(["ale!", "Given."])


func test_freeing_the_host_in_a_command_stops_the_talk() -> void:
	play("command pay()\ndo pay()\n: Paid.")
	var host := Host.new()
	dialogue.bind("pay", host.wait)
	dialogue.start()
	var resume: Callable = host.released.get_connections()[0].callable
	host.free()
	await frames()
	# Godot would leak the coroutines that were left waiting.
	resume.call()
	expect_heard(
		["failed: `pay` was cut short, so the talk is stopped: its object was freed", "end"]
	)


func test_a_missing_story_or_start_is_named() -> void:
	play(": Hello.")
	var story := dialogue.story
	dialogue.story = null
	expect(dialogue.start(), false)
	expect("`story` is unset" in heard[0], true)
	dialogue.story = story
	dialogue.advance()
	expect("`start` it first" in heard[1], true)
