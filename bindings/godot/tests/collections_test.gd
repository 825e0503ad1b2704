extends "suite.gd"

const STORE := """
enum Tool: saw, awl
global kit: set of Tool = set()
global sums: list of int = list()
global loads: list of float = list()
extern flags: list of bool
command show(kit: set of Tool, sums: list of int, loads: list of float, rest: any...)
do show(kit, sums, loads, kit) [@show]
set flags = list(true) [@flag]
"""


func test_typed_and_packed_arrays_are_taken() -> void:
	play(STORE)
	var names: Array[StringName] = [&"awl", &"saw"]
	for kit: Variant in [names, PackedStringArray(names)]:
		expect(dialogue.set_variable("kit", kit), true)
		expect(dialogue.get_variable("kit"), ["saw", "awl"])
	for sums: Variant in [PackedByteArray([2]), PackedInt32Array([2]), PackedInt64Array([2])]:
		expect(dialogue.set_variable("sums", sums), true)
		expect(dialogue.get_variable("sums"), [2])
	for loads: Variant in [PackedFloat32Array([0.5]), PackedFloat64Array([0.5])]:
		expect(dialogue.set_variable("loads", loads), true)
		expect(dialogue.get_variable("loads"), [0.5])
	expect_heard([])


func test_an_argument_fits_a_typed_parameter_even_if_it_is_empty() -> void:
	play(STORE)
	dialogue.bind(
		"show",
		func(kit: Array[String], sums: PackedInt64Array, loads: Array[float], rest: Array) -> void:
			heard.append(str(kit, sums, loads, rest))
	)
	dialogue.bind("flags", func(flags: Array[bool]) -> void: heard.append(str(flags)))
	dialogue.start()
	expect_heard(["[][][][]", "[true]", "end"])
	dialogue.set_variable("kit", ["awl"])
	dialogue.set_variable("sums", [1, 2])
	dialogue.set_variable("loads", [1])
	dialogue.start()
	expect_heard(['["awl"][1, 2][1.0]["awl"]', "[true]", "end"])


func test_a_wrong_item_is_named_and_changes_nothing() -> void:
	play(STORE)
	for wrong: Variant in [null, [1], Vector2.ZERO]:
		expect(dialogue.session.set_variable("sums", [1, wrong]), false)
		expect(dialogue.session.error.ends_with("it has %s at index 1" % [wrong]), true)
	expect(dialogue.session.set_variable("sums", PackedVector2Array()), false)
	expect(dialogue.get_variable("sums"), [])
