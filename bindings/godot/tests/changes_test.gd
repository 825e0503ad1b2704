extends "suite.gd"

const PAYING := """
global gold = 5
var trust = 0 per npc
: Hello. [@hello]
set gold -= 2
set trust += 1
: Thanks. [@thanks]
"""


func watch(script: String) -> void:
	play(script)
	dialogue.variable_changed.connect(
		func(variable: String, value: Variant, whose: String) -> void:
			heard.append(("%s=%s %s" % [variable, value, whose]).strip_edges())
	)
	await frames()
	expect_heard(["gold=5", "inn.trust=0"])


func test_a_scripts_changes_come_with_its_next_event() -> void:
	await watch(PAYING)
	dialogue.start("", "", "Bo")
	dialogue.advance()
	expect_heard(["Hello.", "Thanks.", "gold=3", "inn.trust=1 Bo"])


func test_the_games_own_changes_come_too() -> void:
	await watch(PAYING)
	dialogue.set_variable("gold", 5)
	dialogue.set_variable("gold", 6)
	expect_heard(["gold=6"])
	dialogue.session.set_for("inn.trust", 2, "Cy", "player")
	await frames()
	expect_heard(["inn.trust=2 Cy"])


func test_going_back_tells_what_it_undoes() -> void:
	await watch(PAYING)
	for go_back: Callable in [
		dialogue.load_save.bind(dialogue.save()),
		dialogue.roll_back.bind(dialogue.snapshot()),
		dialogue.restart
	]:
		dialogue.set_variable("gold", 9)
		go_back.call()
		expect_heard(["gold=9", "gold=5"])


func test_an_edit_tells_what_comes_and_goes() -> void:
	await watch(PAYING)
	write("story/inn.wag", "global gold = 5\nglobal fame = 1\n: Hello.")
	await seconds(0.5)
	expect_heard(["fame=1", "inn.trust=<null>"])


func test_a_listener_may_set_what_it_hears_of() -> void:
	await watch(PAYING)
	dialogue.variable_changed.connect(
		func(variable: String, value: int, _whose: String) -> void:
			dialogue.set_variable(variable, mini(value, 10))
	)
	dialogue.set_variable("gold", 99)
	expect_heard(["gold=99", "gold=10"])
