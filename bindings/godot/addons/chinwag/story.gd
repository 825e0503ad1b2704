@tool
class_name ChinwagStory
extends Resource
## A game's or a mod's scripts, with their translations. Any script stands for its whole project.

const Projects := preload("projects.gd")
const LARGEST_FILE := 1 << 30

## A `.wag` or `.wagc` file.
@export_storage var path := ""

## The compiled story. It is empty until [method refresh] has succeeded.
var bytes := PackedByteArray()
var translations: Array[PackedByteArray] = []
## Goes up whenever [member bytes] or [member translations] change.
var version := 0
## What was wrong at the last [method refresh].
var errors := PackedStringArray()

var _home := ""
var _is_final := false
var _added: Array[PackedByteArray] = []


## For a file that is no resource, such as a player's mod in `user://`.
static func open(file: String) -> ChinwagStory:
	var story := ChinwagStory.new()
	story.path = file
	return story


## The name by which saves know it as a mod: that of its folder, or of its compiled file.
func mod_name() -> String:
	return _folder().get_file() if Projects.is_script(path) else path.get_file().get_basename()


## The module that this script is. For a compiled file it is empty.
func module() -> String:
	if not Projects.is_script(path):
		return ""
	return path.trim_prefix(_folder()).trim_prefix("/").get_basename()


## Reads the story, or compiles what has been edited. After an error, what it had is kept.
func refresh() -> void:
	if _is_final:
		return
	errors = PackedStringArray()
	if not Projects.is_script(path):
		_read_compiled()
	elif FileAccess.file_exists(_folder().path_join(Projects.EXPORTED)):
		var file := FileAccess.get_file_as_bytes(_folder().path_join(Projects.EXPORTED))
		var contents: Array = bytes_to_var(file)
		_take(contents[0], contents[1], 1)
		errors = contents[2]
		for error: String in errors:
			push_error("Chinwag: this story was left out of the export: " + error)
		_is_final = true
	else:
		var compiler := Projects.compiled(_folder())
		_take(compiler.bytes, compiler.translations, compiler.version)
		for error: String in compiler.errors:
			errors.append(Projects.localized(error))


## Adds a `.wagl` file that is not beside a compiled story. Do so before setting the language.
func add_translation(file: String) -> bool:
	var contents := _read(file, ChinwagSession.check_translation)
	if contents:
		_added.append(contents)
		translations.append(contents)
		version += 1
	return not contents.is_empty()


func _take(compiled: PackedByteArray, own_translations: Array, build: int) -> void:
	bytes = compiled
	translations.assign(own_translations + _added)
	version = build + _added.size()


func _folder() -> String:
	if not _home:
		_home = Projects.home_of(path)
	return _home


func _read_compiled() -> void:
	_is_final = true
	bytes = _read(path, ChinwagSession.check_story)
	for file: String in Projects.translations_beside(path):
		add_translation(file)


func _read(file: String, check: Callable) -> PackedByteArray:
	var opened := FileAccess.open(file, FileAccess.READ)
	var cause := "this file is larger than the limit of 1024 MB"
	if not opened:
		cause = "this cannot be read: " + error_string(FileAccess.get_open_error())
	elif opened.get_length() <= LARGEST_FILE:
		var contents := opened.get_buffer(opened.get_length())
		cause = check.call(contents)
		if not cause:
			return contents
	errors.append("%s: %s" % [file, cause])
	push_error(errors[-1])
	return PackedByteArray()
