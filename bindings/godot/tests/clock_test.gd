extends "box_suite.gd"

const TIMED := """
menu [#timeout: 2]
* Jump.
    : jumped
* Hide. [needs false] [#default]
* Freeze. [#default]
    : froze
: Later.
"""


func time_left() -> String:
	var clock := box.find_child("Clock", true, false)
	return clock.number.text if clock.is_visible_in_tree() else ""


func test_time_takes_the_first_enabled_default() -> void:
	await show_box(TIMED)
	box.timed_out.connect(heard.append.bind("timed out"))
	expect([time_left(), part("Choices").get_child(2).button.has_focus()], ["2", true])
	await seconds(1.5)
	expect(time_left(), "1")
	await seconds(0.6)
	expect_heard(["menu", "timed out", "froze"])
	await press(KEY_ENTER)
	expect([shown_line(), time_left()], ["froze", ""])
	await seconds(0.5)
	await press(KEY_ENTER)
	expect_heard(["Later."])


func test_the_clock_starts_after_the_line_and_stops_at_a_pick() -> void:
	await show_box(": Now!" + TIMED, 1.0)
	await seconds(10.0)
	await press(KEY_ENTER)
	expect(time_left(), "2")
	await press(KEY_1)
	await seconds(10.0)
	expect_heard(["Now!", "menu", "jumped"])


func test_the_clock_waits_in_a_paused_game_and_a_hidden_box() -> void:
	await show_box(TIMED)
	paused = true
	await seconds(5.0)
	paused = false
	box.hide()
	await seconds(5.0)
	box.show()
	expect(time_left(), "2")
	await seconds(2.1)
	expect_heard(["menu", "froze"])


func test_a_load_or_rollback_gives_the_whole_time() -> void:
	await show_box(TIMED)
	for go_back: Callable in [
		dialogue.load_save.bind(dialogue.save()), dialogue.roll_back.bind(dialogue.snapshot())
	]:
		await seconds(1.5)
		go_back.call()
		expect(time_left(), "2")
	expect_heard(["menu", "menu", "menu"])


func test_the_time_can_be_stretched_or_turned_off() -> void:
	await show_box(TIMED)
	for scale: Array in [[2.5, "5"], [0.0, ""]]:
		box.timeout_scale = scale[0]
		dialogue.load_save(dialogue.save())
		expect(time_left(), scale[1])


func test_no_clock_runs_without_seconds_and_a_default_that_can_be_picked() -> void:
	var menus := [
		"1]\n* A.",
		"1]\n* A.\n* B. [if false] [#default]",
		"1]\n* A.\n* B. [needs false] [#default]",
		"1]\n* A. [#default: no]",
		"0]\n* A. [#default]",
		"soon]\n* A. [#default]",
	]
	await show_box("menu [#timeout: " + "\nmenu [#timeout: ".join(menus))
	for _menu: String in menus:
		await seconds(2.0)
		expect(time_left(), "")
		expect_heard(["menu"])
		await press(KEY_1)


func test_time_takes_nothing_once_the_game_has_chosen() -> void:
	await show_box("command wave()\nmenu [#timeout: 1]\n* A.\n    do wave()\n* B. [#default]")
	dialogue.call_requested.connect(func(request: ChinwagCall) -> void: heard.append(request.name))
	dialogue.choose(0)
	await seconds(2.0)
	expect_heard(["menu", "wave"])


func test_a_listener_may_choose_in_place_of_the_default() -> void:
	await show_box(TIMED)
	box.timed_out.connect(dialogue.choose.bind(0))
	await seconds(2.1)
	expect_heard(["menu", "jumped"])
