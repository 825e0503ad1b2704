@tool
extends EditorPlugin
## Adds the importer, the exporter and the project settings, and reports errors as files change.

const Exporter := preload("exporter.gd")
const Importer := preload("importer.gd")
const Projects := preload("../projects.gd")

var _importer := Importer.new()
var _exporter := Exporter.new()


func _enter_tree() -> void:
	for setting: String in Projects.SETTINGS:
		var default: String = Projects.SETTINGS[setting]
		if not ProjectSettings.has_setting(setting):
			ProjectSettings.set_setting(setting, default)
		ProjectSettings.set_initial_value(setting, default)
		ProjectSettings.set_as_basic(setting, true)
		ProjectSettings.add_property_info(
			{"name": setting, "type": TYPE_STRING, "hint": PROPERTY_HINT_DIR}
		)
	add_import_plugin(_importer)
	add_export_plugin(_exporter)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_check_projects)


func _exit_tree() -> void:
	EditorInterface.get_resource_filesystem().filesystem_changed.disconnect(_check_projects)
	remove_export_plugin(_exporter)
	remove_import_plugin(_importer)


# An import misses deleted scripts, translations, and errors left from the editor's last run.
func _check_projects() -> void:
	var folders: Dictionary[String, bool] = {}
	var waiting: Array[EditorFileSystemDirectory] = [
		EditorInterface.get_resource_filesystem().get_filesystem()
	]
	while waiting:
		var directory: EditorFileSystemDirectory = waiting.pop_back()
		for index: int in directory.get_subdir_count():
			waiting.append(directory.get_subdir(index))
		for index: int in directory.get_file_count():
			if Projects.is_script(directory.get_file(index)):
				folders[Projects.home_of(directory.get_file_path(index))] = true
				break
	for folder: String in folders:
		Projects.compiled(folder)
