extends "suite.gd"
## Runs on imported files, and again on an exported pack. See `check` for what is where.


func load_story(path: String) -> void:
	dialogue = ChinwagDialogue.new()
	dialogue.story = load(path)
	listen()
	root.add_child(dialogue)


func ask_about_the_goose(mod: ChinwagStory) -> void:
	dialogue.start("maud.hub")
	dialogue.mods = [mod]
	dialogue.language = "de"
	var menu := dialogue.session.waiting("") as ChinwagMenu
	expect(menu.choices[2].id, "ask_goose")
	expect("Gans" in menu.choices[2].text, true)
	expect("Nebel" in menu.choices[0].text, true)
	dialogue.mods = []
	expect(dialogue.session.waiting("").choices.size(), 3)


func test_an_exported_game_has_no_source() -> void:
	var is_exported := "exported" in OS.get_cmdline_user_args()
	for source: String in ["story/maud.wag", "story/locales/de.po", "mods/goose/goose.wag"]:
		expect(FileAccess.file_exists("res://" + source), not is_exported)


func test_every_script_has_the_edit_to_one() -> void:
	for script: String in ["quay", "maud", "topics/shop"]:
		load_story("res://story/%s.wag" % script)
		expect(dialogue.story.module(), script)
		dialogue.start("tib@leave")
		dialogue.start("maud@leave")
		expect_heard(["end", "No hurry at all."])


func test_a_mod_and_its_translations_import() -> void:
	load_story("res://story/quay.wag")
	ask_about_the_goose(load("res://mods/goose/goose.wag"))


func test_compiled_files_import_and_a_players_mod_loads() -> void:
	load_story("res://built/ferry.wagc")
	ask_about_the_goose(ChinwagStory.open("user://mods/goose.wagc"))


func test_a_translation_can_be_added() -> void:
	load_story("res://story/quay.wag")
	var copy := folder.path_join("goose.wagc")
	DirAccess.copy_absolute("user://mods/goose.wagc", copy)
	var mod := ChinwagStory.open(copy)
	expect(mod.add_translation("user://mods/goose.de.wagl"), true)
	ask_about_the_goose(mod)


func test_a_damaged_mod_is_left_out() -> void:
	load_story("res://story/quay.wag")
	dialogue.mods = [ChinwagStory.open(write("bad.wagc", "nonsense"))]
	expect(dialogue.start("maud@leave"), true)
	expect_logged("bad.wagc: this is not")
	expect(heard.size() == 2 and "bad.wagc" in heard[0], true)
