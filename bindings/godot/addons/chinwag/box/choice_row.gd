extends MarginContainer
## One choice of a menu: its number, text and price, laid over a button.

var button := Button.new()


func _init(number: int, choice: ChinwagChoice, price: String) -> void:
	button.theme_type_variation = &"ChinwagChoiceButton"
	button.disabled = not choice.enabled
	button.focus_mode = FOCUS_ALL if choice.enabled else FOCUS_NONE
	button.accessibility_name = "%d. %s %s" % [number, choice.text, price]
	if choice.enabled:
		button.mouse_entered.connect(button.grab_focus)
	button.draw.connect(_draw_hidden_focus)
	add_child(button)

	var text := ChinwagText.new()
	text.theme_type_variation = &"ChinwagChoiceText"
	text.size_flags_horizontal = SIZE_EXPAND_FILL
	var cells := HBoxContainer.new()
	cells.theme_type_variation = &"ChinwagChoiceCells"
	cells.mouse_filter = MOUSE_FILTER_IGNORE
	cells.add_child(_label(str(number), &"ChinwagChoiceNumber"))
	cells.add_child(text)
	cells.add_child(_label(price, &"ChinwagChoicePrice"))
	add_child(cells)
	ready.connect(text.show_text.bind(choice.text, choice.markup))
	if not choice.enabled:
		ready.connect(func() -> void: cells.modulate = get_theme_color("disabled", "ChinwagBox"))


# Godot hides the focus after a click, but it still decides what Enter picks.
func _draw_hidden_focus() -> void:
	if button.has_focus() and not button.has_focus(true):
		button.draw_style_box(button.get_theme_stylebox("focus"), Rect2(Vector2.ZERO, button.size))


func _label(words: String, variation: StringName) -> Label:
	var label := Label.new()
	label.text = words
	label.theme_type_variation = variation
	label.size_flags_vertical = SIZE_SHRINK_BEGIN
	return label
