extends "box_suite.gd"

const LINES := """
character Ida "Ida Rusk"
Ida: [b]a[/b] <b>🍺<color red>[img]x</></b>!
| Hm. [#portrait: cross]
: So.
"""
const MENU := """
* Ale.
    : ale
* A [b]room[/b]. [needs false] [#price: 40]
* Soup.
    : soup
"""
const ASKING := "Ida: Ale? [@ask]\n* Yes. [@yes]\n    * Large. [@large]\n* No. [@no]"


func test_a_line_has_its_name_and_portrait_and_is_never_bbcode() -> void:
	await show_box(LINES)
	expect(part("Name").text, "Ida Rusk")
	expect(part("Text").get_parsed_text(), "[b]a[/b] 🍺[img]x!")
	expect(part("Portrait").texture, box.portraits.Ida)
	await press(KEY_ENTER)
	expect(part("Portrait").texture, box.portraits.cross)
	await press_pad(JOY_BUTTON_A)
	expect(part("Portrait").visible or part("Name").visible, false)
	await click(box.get_global_rect().get_center())
	expect(box.visible, false)


func test_bold_and_italics_have_fonts_of_their_own() -> void:
	await show_box(LINES)
	expect(part("Text").get_theme_font("bold_font").variation_embolden > 0.0, true)
	expect(part("Text").get_theme_font("italics_font").variation_transform.x.y > 0.0, true)


func test_typing_honours_a_pause_and_can_be_skipped() -> void:
	await show_box(": 🍺b<pause 2/>cd<pause 60/>e\n: Next.", 100.0)
	await seconds(1.0)
	expect(part("Text").visible_characters, 2)
	await seconds(2.0)
	expect(part("Text").visible_characters, 4)
	await press(KEY_SPACE)
	expect(box.is_typing(), false)
	expect_heard(["🍺bcde"])
	await press(KEY_SPACE)
	await seconds(0.5)
	expect_heard(["Next."])
	expect(box.is_typing(), false)


func test_choices_by_number() -> void:
	await show_box(MENU)
	var cells := part("Choices").get_child(1).get_child(1)
	expect(cells.get_child(0).text, "2")
	expect(cells.get_child(1).get_parsed_text(), "A [b]room[/b].")
	expect(cells.get_child(2).text, "40 gold")
	for key: Key in [KEY_2, KEY_9, KEY_KP_3]:
		await press(key)
	expect_heard(["menu", "soup"])


func test_choices_by_arrows_skip_the_disabled() -> void:
	await show_box(MENU)
	await press(KEY_DOWN)
	await press(KEY_ENTER)
	expect_heard(["menu", "soup"])


func test_choices_by_pad_wrap_round() -> void:
	await show_box(MENU)
	await press_pad(JOY_BUTTON_DPAD_UP)
	await press_pad(JOY_BUTTON_A)
	expect_heard(["menu", "soup"])


func test_choices_by_mouse() -> void:
	await show_box(MENU)
	await click(middle_of_choice(1))
	expect_heard(["menu"])
	await click(middle_of_choice(2))
	expect_heard(["soup"])


func test_a_long_menu_stays_on_the_screen() -> void:
	await show_box(
		(
			range(40)
			. map(func(n: int) -> String: return "* Number %d.\n" % n)
			. reduce(func(a: String, b: String) -> String: return a + b)
		)
	)
	await press(KEY_UP)
	expect(root.get_visible_rect().encloses(box.get_global_rect()), true)
	expect(box.get_global_rect().has_point(middle_of_choice(39)), true)


func test_arabic_runs_from_the_right() -> void:
	await show_box("Ida: مرحبا")
	expect(part("Portrait").global_position.x < part("Text").global_position.x, true)
	dialogue.language = "ar-EG"
	await frames()
	expect(part("Portrait").global_position.x > part("Text").global_position.x, true)
	expect(part("Text").is_layout_rtl(), true)


func test_voice_plays_by_key_and_language() -> void:
	await show_box("Ida: Hello. [@hello]\nIda: Unrecorded.")
	expect(part("Voice").stream.resource_path, "res://voice/inn/hello.Ida.wav")
	dialogue.language = "de-AT"
	expect(part("Voice").stream.resource_path, "res://voice/de/inn/hello.Ida.wav")
	expect(part("Voice").playing, true)
	await press(KEY_ENTER)
	expect(part("Voice").playing, false)
	# The mixer lets go of a stream in its own time.
	OS.delay_msec(200)


func test_the_line_above_a_menu_follows_the_language_and_edits() -> void:
	write("story/locales/de.po", 'msgctxt "inn@ask"\nmsgid "Ale?"\nmsgstr "Bier?"\n')
	await show_box(ASKING)
	await press(KEY_ENTER)
	dialogue.language = "de"
	expect(shown_line(), "Bier?")
	dialogue.language = ""
	write("story/inn.wag", ASKING.replace("Ale?", "More ale?"))
	await seconds(0.5)
	expect([shown_line(), part("Name").text, box.is_typing()], ["More ale?", "Ida", false])
	write("story/inn.wag", ASKING.replace("Ale? [@ask]", "Unsaid. [@other]"))
	await seconds(0.5)
	expect([shown_line(), part("Scroll").is_visible_in_tree()], ["", true])


func test_a_menu_has_no_line_from_before_a_load_or_a_choice() -> void:
	await show_box(ASKING)
	var at_line := dialogue.save()
	await press(KEY_ENTER)
	for leave: Callable in [
		dialogue.load_save.bind(dialogue.save()), dialogue.choose.bind(0), press.bind(KEY_1)
	]:
		expect(shown_line(), "Ale?")
		await leave.call()
		expect([shown_line(), part("Scroll").is_visible_in_tree()], ["", true])
		dialogue.load_save(at_line)
		await press(KEY_ENTER)


func test_a_box_joins_an_open_talk_and_closes_with_its_node() -> void:
	await show_box(ASKING)
	box.free()
	box = BOX.instantiate()
	box.dialogue = dialogue
	root.add_child(box)
	expect(shown_line(), "Ale?")
	root.remove_child(box)
	dialogue.advance()
	root.add_child(box)
	await frames()
	expect(part("Scroll").is_visible_in_tree(), true)
	dialogue.free()
	await frames()
	expect(box.visible, false)


func test_a_click_does_not_finish_the_games_command() -> void:
	await show_box("command wave()\n: Look.\ndo wave()\n: Waved.")
	dialogue.call_requested.connect(func(request: ChinwagCall) -> void: heard.append(request.name))
	dialogue.advance()
	await press(KEY_ENTER)
	expect_heard(["Look.", "wave"])


func test_each_item_has_its_own_row_and_price() -> void:
	await show_box("* Take {n}. [for n in range(1, 3)] [#price: {n * 5}]\n    : Took {n}.")
	var rows := part("Choices").get_children()
	var names := rows.map(func(row: Node) -> String: return row.button.accessibility_name)
	expect(names, ["1. Take 1. 5 gold", "2. Take 2. 10 gold", "3. Take 3. 15 gold"])
	await press(KEY_3)
	expect(shown_line(), "Took 3.")
