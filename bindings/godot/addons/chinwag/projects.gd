@tool
extends RefCounted
## Finds the project that a script belongs to, and keeps one compiler for each.

const STORY_SETTING := "chinwag/story_folder"
const MODS_SETTING := "chinwag/mods_folder"
const SETTINGS: Dictionary[String, String] = {
	STORY_SETTING: "res://story", MODS_SETTING: "res://mods"
}
## The file that stands in for a project's scripts in an exported game.
const EXPORTED := "chinwag.exported"

static var _compilers: Dictionary[String, ChinwagCompiler] = {}


static func is_script(path: String) -> bool:
	return path.get_extension().to_lower() == "wag"


static func holds_script(folder: String) -> bool:
	return Array(_files_in(folder)).any(is_script)


## The nearest folder above a script that is marked as a project, or else the highest with a script.
static func home_of(script: String) -> String:
	var folder := script.get_base_dir()
	var highest := folder
	while not is_marked(folder):
		if holds_script(folder):
			highest = folder
		if folder == folder.get_base_dir() or folder == "res://":
			return highest
		folder = folder.get_base_dir()
	return folder


## The `game.de.wagl` files beside `game.wagc`.
static func translations_beside(path: String) -> PackedStringArray:
	var found := PackedStringArray()
	for file: String in _files_in(path.get_base_dir()):
		var is_own := file.get_basename().get_basename() == path.get_file().get_basename()
		if is_own and file.get_extension().to_lower() == "wagl":
			found.append(path.get_base_dir().path_join(file))
	return found


## A project's compiler, brought up to date. Each new build's messages go to Godot's output.
static func compiled(folder: String) -> ChinwagCompiler:
	var game := _setting(STORY_SETTING) if _is_mod(folder) else ""
	var key := folder + "\n" + game
	if not _compilers.has(key):
		_compilers[key] = ChinwagCompiler.of_folder(
			ProjectSettings.globalize_path(folder), ProjectSettings.globalize_path(game)
		)
	var compiler := _compilers[key]
	if compiler.refresh():
		# A mod is compiled with its game, whose messages have been shown already.
		var shown := (
			compiled(game).errors + compiled(game).warnings if game else PackedStringArray()
		)
		for warning: String in compiler.warnings:
			if warning not in shown:
				push_warning(localized(warning))
		for error: String in compiler.errors:
			if error in shown:
				continue
			if Engine.is_editor_hint():
				# The editor's Output would put a line of Godot's own source before a pushed error.
				printerr(localized(error))
			else:
				push_error(localized(error))
	return compiler


static func localized(message: String) -> String:
	return message.replace(ProjectSettings.globalize_path("res://"), "res://")


static func is_marked(folder: String) -> bool:
	return (
		_is_mod(folder)
		or folder == _setting(STORY_SETTING)
		or FileAccess.file_exists(folder.path_join("chinwag.toml"))
		or FileAccess.file_exists(folder.path_join(EXPORTED))
	)


static func _is_mod(folder: String) -> bool:
	return folder.get_base_dir() == _setting(MODS_SETTING)


static func _setting(setting: String) -> String:
	return str(ProjectSettings.get_setting(setting, SETTINGS[setting])).simplify_path()


static func _files_in(folder: String) -> PackedStringArray:
	var directory := DirAccess.open(folder)
	return directory.get_files() if directory else PackedStringArray()
