extends "suite.gd"
## Runs on a pack that was exported with an unstamped script.


func test_the_story_does_not_play_and_says_why() -> void:
	dialogue = ChinwagDialogue.new()
	dialogue.story = load("res://story/quay.wag")
	listen()
	root.add_child(dialogue)
	expect(dialogue.start("maud"), false)
	expect_logged("left out of the export: res://story/tib.wag:")
	expect("chinwag fmt" in heard[0], true)
