class_name ChinwagText
extends RichTextLabel
## Shows a script's text with its `b`, `i`, `u`, `s` and `color` tags. Nothing is read as BBCode.


func _init() -> void:
	fit_content = true
	scroll_active = false
	mouse_filter = MOUSE_FILTER_IGNORE
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	text_direction = TEXT_DIRECTION_INHERITED
	# Words keep their places, and Arabic letters their joins, while they are typed out.
	visible_characters_behavior = TextServer.VC_CHARS_AFTER_SHAPING


func show_text(words: String, markup: Array[ChinwagTag]) -> void:
	clear()
	var edges: Array[int] = [0, words.length()]
	for tag: ChinwagTag in markup:
		edges.append_array([tag.start, tag.end])
	edges.sort()
	for index: int in edges.size() - 1:
		var from := edges[index]
		var to := edges[index + 1]
		if from == to:
			continue
		push_context()
		for tag: ChinwagTag in markup:
			if tag.start <= from and to <= tag.end:
				_push_tag(tag)
		add_text(words.substr(from, to - from))
		pop_context()


## Override it to give other tags a look.
func _push_tag(tag: ChinwagTag) -> void:
	match tag.name:
		"b":
			push_bold()
		"i":
			push_italics()
		"u":
			push_underline()
		"s":
			push_strikethrough()
		"color":
			push_color(Color.from_string(str(tag.value), get_theme_color("default_color")))
