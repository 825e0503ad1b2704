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
	_tell(EditorExportPlatform.EXPORT_MESSAGE_ERROR, compiler.errors)
	if compiler.errors:
		return
	_tell(EditorExportPlatform.EXPORT_MESSAGE_WARNING, compiler.unstamped())
	var contents := var_to_bytes([compiler.bytes, compiler.translations])
	add_file(folder.path_join(Projects.EXPORTED), contents, false)


func _tell(kind: EditorExportPlatform.ExportMessageType, messages: PackedStringArray) -> void:
	for message: String in messages:
		get_export_platform().add_message(kind, "Chinwag", Projects.localized(message))
