extends "box_suite.gd"

const BOAT := """
Ida: We <i>ran</i> [@ran] [#portrait: cross]
+ at a stroll [if false] [@stroll]
+ from the <b>dog</b> [@dog]
+, and missed it. [@missed]
: Next. [@next]
"""
const WHOLE := "We ran from the dog, and missed it."


func test_pieces_are_typed_on_as_one_line() -> void:
	await show_box(BOAT, 10.0)
	box.typed.connect(heard.append.bind("typed"))
	await seconds(1.0)
	expect([shown_line(), part("Text").visible_characters], ["We ran from the dog", 10])
	await seconds(3.0)
	expect_heard(["We ran", " from the dog", ", and missed it.", "typed"])
	expect([shown_line(), part("Name").text, part("More").visible], [WHOLE, "Ida", true])
	expect(part("Portrait").texture, box.portraits.cross)
	await press(KEY_ENTER)
	expect(shown_line(), "Next.")


func test_a_line_that_is_run_into_stays_under_the_first_name() -> void:
	await show_box("Ida: We ran [runs on]\n: for the boat.\n: Next.")
	expect([shown_line(), part("Name").text], ["We ran for the boat.", "Ida"])


func test_one_key_finishes_every_piece() -> void:
	await show_box(BOAT, 1.0)
	await press(KEY_ENTER)
	expect([shown_line(), box.is_typing()], [WHOLE, false])
	await press(KEY_ENTER)
	expect([shown_line(), box.is_typing()], ["Next.", true])


func test_a_pause_in_a_piece_falls_in_its_place() -> void:
	await show_box(": 🍺b\n+ c<pause 5/>d", 100.0)
	await seconds(1.0)
	expect(part("Text").visible_characters, 4)


func test_a_command_between_pieces_waits_for_the_player() -> void:
	await show_box("command shake()\n: Wait\ndo shake()\n+ for it.")
	dialogue.bind("shake", heard.append.bind("shake"))
	expect_heard(["Wait"])
	await press(KEY_ENTER)
	expect_heard(["shake", " for it."])
	expect(shown_line(), "Wait for it.")


func test_a_query_between_pieces_waits_only_if_it_might_end_the_line() -> void:
	await show_box(
		"query wet() -> bool\n: Go.\n: A\n+ wet [if wet()]\n+ day\n+, alas [if wet()]\n: Next."
	)
	dialogue.bind("wet", func() -> bool: return true)
	await press(KEY_ENTER)
	expect(shown_line(), "A wet day")
	await press(KEY_ENTER)
	expect(shown_line(), "A wet day, alas")


func test_the_whole_line_stands_above_a_menu_and_goes_on_after_it() -> void:
	await show_box("Ida: I would\n+ like\n* Tea.\n+ some tea.")
	await press(KEY_ENTER)
	expect([shown_line(), part("Scroll").is_visible_in_tree()], ["I would like", true])
	await press(KEY_1)
	expect(shown_line(), "I would like some tea.")


func test_every_piece_follows_the_language_and_edits() -> void:
	write("story/locales/de.po", 'msgctxt "inn@ran"\nmsgid "We <i>ran</i>"\nmsgstr "Weg"\n')
	await show_box(BOAT)
	dialogue.language = "de"
	expect(shown_line(), "Weg from the dog, and missed it.")
	dialogue.language = ""
	write("story/inn.wag", BOAT.replace("We <i>", "They <i>"))
	await seconds(0.5)
	expect(shown_line(), WHOLE.replace("We", "They"))


func test_a_load_in_the_middle_shows_the_rest_of_the_line() -> void:
	await show_box(BOAT, 10.0)
	await seconds(1.0)
	box.letters_per_second = 1000.0
	for go_back: Callable in [
		dialogue.load_save.bind(dialogue.save()), dialogue.roll_back.bind(dialogue.snapshot())
	]:
		await seconds(0.5)
		go_back.call()
		await seconds(0.5)
		expect([shown_line(), part("Name").text], ["… from the dog, and missed it.", "Ida"])


func test_the_recordings_of_pieces_play_in_turn() -> void:
	await show_box("Ida: Hello [@hello]\n+ again. [#voice: de/inn/hello.Ida]\n: Next.")
	expect(part("Voice").stream.resource_path, "res://voice/inn/hello.Ida.wav")
	part("Voice").finished.emit()
	expect(part("Voice").stream.resource_path, "res://voice/de/inn/hello.Ida.wav")
	await press(KEY_ENTER)
	expect(part("Voice").playing, false)
	# The mixer lets go of a stream in its own time.
	OS.delay_msec(200)


func test_an_endless_line_gives_the_player_a_turn() -> void:
	await show_box(": On\n-> more\n== more\n+ and on\n-> more")
	expect([heard.size(), part("More").visible], [ChinwagBox.MOST_PIECES, true])
