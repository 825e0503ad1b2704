extends "suite.gd"
## For the tests of the box.

const BOX := preload("res://addons/chinwag/box/box.tscn")

var box: ChinwagBox


func show_box(script: String, speed := 0.0) -> void:
	play(script)
	box = BOX.instantiate()
	box.dialogue = dialogue
	box.letters_per_second = speed
	box.price_format = "{price} gold"
	box.portraits = {"Ida": PlaceholderTexture2D.new(), "cross": PlaceholderTexture2D.new()}
	root.add_child(box)
	dialogue.start()
	await frames()


func part(part_name: String) -> Node:
	return box.get_node("%" + part_name)


func shown_line() -> String:
	return part("Text").get_parsed_text() if part("Text").is_visible_in_tree() else ""


func middle_of_choice(index: int) -> Vector2:
	return part("Choices").get_child(index).get_global_rect().get_center()
