extends "suite.gd"
## Plays the sample game with the mouse and the keyboard.

var game: Node2D


func begin() -> void:
	game = load("res://game.tscn").instantiate()
	game.save_file = folder.path_join("save")
	root.add_child(game)
	dialogue = game.dialogue
	listen()
	await frames()


func click_on(path: String) -> void:
	var node := game.get_node(path)
	await click(
		node.get_global_rect().get_center() if node is Control else node.position + Vector2(0, -90)
	)


func visit(person: String) -> void:
	await click_on(person)
	await seconds(3.5)
	expect(dialogue.is_talking(), true)


func read_on() -> void:
	while dialogue.is_talking() and dialogue.session.waiting("") is not ChinwagMenu:
		await press(KEY_ENTER)


func pick(ids: Array[String]) -> void:
	for id: String in ids:
		await read_on()
		var choices: Array[ChinwagChoice] = dialogue.session.waiting("").choices
		var index := choices.find_custom(func(it: ChinwagChoice) -> bool: return it.id == id)
		expect(index >= 0, true)
		await press((KEY_1 + index) as Key)
	await read_on()


func test_buying_the_pan_finishes_the_quest() -> void:
	await begin()
	await visit("Maud")
	await pick(["leave"])
	expect(game.get_node("%Quest").text, "Find something to ring.")
	await visit("Crake")
	await pick(["browse", "haggle"])
	await click_on("%Save")
	await pick(["buy", "leave"])
	expect(game.get_node("%Purse").text, "Pence: 2  ·  frying pan")
	await click_on("%Load")
	expect(game.get_node("%Purse").text, "Pence: 6")
	await pick(["buy", "leave"])
	await visit("Maud")
	await pick(["show_pan"])
	expect(heard[-1], "endpan")
	expect(game.get_node("%Quest").text, "Letter delivered.")


func test_walking_up_languages_and_the_mod() -> void:
	await begin()
	Input.action_press("ui_right")
	while game.get_node("Post").position.x < 560:
		await process_frame
	Input.action_release("ui_right")
	await press(KEY_ENTER)
	await seconds(0.5)
	for _language: int in 3:
		await click_on("%Language")
	expect(heard.size(), 4)
	expect(heard[0].begins_with("Eels!") and heard[1].begins_with("Aale!"), true)
	expect(heard[2].unicode_at(0) >> 8, 6)
	await read_on()
	await click_on("%Mod")
	await pick(["ask_goose", "leave"])
	await visit("Maud")
	await pick(["show_goose"])
	expect(heard[-1], "endgoose")
	# The mixer lets go of a stream in its own time.
	game.get_node("Chime").stop()
	OS.delay_msec(200)


func test_a_damaged_save_is_named_and_a_failed_one_overwrites_nothing() -> void:
	await begin()
	FileAccess.open(game.save_file, FileAccess.WRITE).store_buffer(var_to_bytes([1, 2, 3]))
	await click_on("%Load")
	expect(game.get_node("%Notice").text, game.save_file + ": File corrupt")
	game.dialogue = ChinwagDialogue.new()
	root.add_child(game.dialogue)
	game.save_game()
	expect_logged("`story` is unset")
	expect(FileAccess.get_file_as_bytes(game.save_file), var_to_bytes([1, 2, 3]))
