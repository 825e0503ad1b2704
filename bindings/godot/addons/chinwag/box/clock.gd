extends HBoxContainer
## Counts down a menu's `[#timeout]`, for as long as it can be seen.

signal ran_out

var bar := ProgressBar.new()
var number := Label.new()

var _left := 0.0


## The choice that time takes, or -1 if the menu is not timed.
static func default_of(menu: ChinwagMenu) -> int:
	var seconds: Variant = menu.data.get("timeout")
	if not (seconds is float or seconds is int) or seconds <= 0:
		return -1
	return menu.choices.find_custom(
		func(it: ChinwagChoice) -> bool: return it.enabled and is_same(it.data.get("default"), true)
	)


func _init() -> void:
	name = "Clock"
	visible = false
	mouse_filter = MOUSE_FILTER_IGNORE
	bar.theme_type_variation = &"ChinwagClock"
	bar.show_percentage = false
	bar.step = 0.0
	bar.mouse_filter = MOUSE_FILTER_IGNORE
	bar.size_flags_horizontal = SIZE_EXPAND_FILL
	bar.size_flags_vertical = SIZE_SHRINK_CENTER
	number.theme_type_variation = &"ChinwagChoiceNumber"
	add_child(bar)
	add_child(number)


func _process(delta: float) -> void:
	if not is_visible_in_tree():
		return
	_show_time(_left - delta)
	if _left <= 0.0:
		hide()
		ran_out.emit()


func start(seconds: float) -> void:
	bar.max_value = seconds
	_show_time(seconds)
	show()


func _show_time(left: float) -> void:
	_left = left
	bar.value = left
	number.text = str(ceili(left))
