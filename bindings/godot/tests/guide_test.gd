extends "suite.gd"
## Runs the guide's scripts, which `check` has written into an empty project.


func test_the_guide_plays_its_story() -> void:
	var inn: Node = load("res://inn.gd").new()
	root.add_child(inn)
	dialogue = inn.dialogue
	listen()
	var purse: Label = load("res://purse.gd").new()
	root.add_child(purse)
	purse.follow(dialogue)
	await press(KEY_ENTER)
	await press(KEY_ENTER)
	await press(KEY_2)
	await seconds(1.0)
	expect_heard(["menu", "That leaves you 3."])
	expect([inn.bag, purse.text], [["ale"], "3"])

	var slots: GDScript = load("res://slots.gd")
	slots.save(dialogue)
	dialogue.stop()
	slots.restore(dialogue)
	expect_heard(["end", "That leaves you 3."])

	load("res://player_mods.gd").turn_on(dialogue)
	expect_heard(["Only 3 left!"])


func test_the_guide_sells_from_a_list() -> void:
	var stall: Node = load("res://stall.gd").new()
	dialogue = ChinwagDialogue.new()
	dialogue.story = load("res://story/stall.wag")
	dialogue.host = stall
	root.add_child(stall)
	root.add_child(dialogue)
	dialogue.start("stall")
	var lamp: ChinwagChoice = dialogue.session.waiting("").choices[1]
	expect([lamp.item, lamp.data], ["lamp", {"price": 9}])
	dialogue.choose(1)
	expect(stall.parcel, ["lamp", "string"])
