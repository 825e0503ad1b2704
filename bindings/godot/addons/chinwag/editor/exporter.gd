@tool
extends EditorExportPlugin
## Puts each project into an exported game compiled, once. Its source stays behind.

const Projects := preload("../projects.gd")

var _exported: Dictionary[String, bool] = {}


func _get_name() -> String:
	return "Chinwag"


func _export_end() -> void:
	_exported.clear()


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	var extension := path.get_extension().to_lower()
	if extension == "wagc":
		for file: String in Projects.translations_beside(path) + PackedStringArray([path]):
			add_file(file, FileAccess.get_file_as_bytes(file), false)
	elif Projects.is_script(path):
		_export_project(Projects.home_of(path))
	elif extension == "po" and _is_story_translation(path):
		skip()


func _is_story_translation(path: String) -> bool:
	var folder := path.get_base_dir()
	var project := folder.get_base_dir()
	return (
		folder.get_file() == "locales"
		and (Projects.is_marked(project) or Projects.holds_script(project))
	)


func _export_project(folder: String) -> void:
	if _exported.has(folder):
		return
	_exported[folder] = true
	var compiler := Projects.compiled(folder)
	var errors := PackedStringArray()
	for error: String in compiler.errors if compiler.errors else compiler.unstamped():
		errors.append(Projects.localized(error))
		get_export_platform().add_message(
			EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Chinwag", errors[-1]
		)
	# A plugin cannot stop an export, so the game gets the errors in place of the story.
	var contents := [PackedByteArray(), [], errors]
	if not errors:
		contents = [compiler.bytes, compiler.translations, errors]
	add_file(folder.path_join(Projects.EXPORTED), var_to_bytes(contents), false)
