@tool
extends EditorImportPlugin
## Imports a script as a [ChinwagStory], and reports its project's errors.
##
## The resource holds only a path. Modules depend on one another, so a copy of the compiled story
## in each would go stale with every edit to another.

const Projects := preload("../projects.gd")


func _get_importer_name() -> String:
	return "chinwag.story"


func _get_visible_name() -> String:
	return "Chinwag story"


func _get_recognized_extensions() -> PackedStringArray:
	return ["wag", "wagc"]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "Resource"


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _can_import_threaded() -> bool:
	return false


func _import(
	source: String, save_path: String, _options: Dictionary, _a: Array[String], _b: Array[String]
) -> Error:
	var story := ChinwagStory.open(source)
	story.refresh()
	return ResourceSaver.save(story, save_path + ".res")
