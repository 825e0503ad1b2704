extends RefCounted
## The line that was said last, with the pieces that have been added to it.

var text := ""
var markup: Array[ChinwagTag] = []
## That of a later piece wins.
var data := {}
var pieces: Array[ChinwagLine] = []

## For each piece, the moment from which it is worded afresh.
var _moments: Array[ChinwagSnapshot] = []


func add(piece: ChinwagLine, moment: ChinwagSnapshot) -> void:
	if not piece.continues:
		clear()
	elif not pieces:
		# A save holds only the piece on show.
		text = "…"
	for tag: ChinwagTag in piece.markup:
		markup.append(_moved(tag, text.length()))
	text += piece.text
	data.merge(piece.data, true)
	pieces.append(piece)
	_moments.append(moment)


func clear() -> void:
	text = ""
	markup = []
	data = {}
	pieces = []
	_moments = []


## Puts the first pieces into the present story and language. It drops the rest, and any lost.
func reword(session: ChinwagSession, count: int) -> void:
	var old := pieces
	var moments := _moments
	clear()
	for index: int in count:
		var piece := session.waiting_in(moments[index], old[index].talk) as ChinwagLine
		if piece and piece.id == old[index].id:
			add(piece, moments[index])


func _moved(tag: ChinwagTag, by: int) -> ChinwagTag:
	var moved := ChinwagTag.new()
	moved.name = tag.name
	moved.start = tag.start + by
	moved.end = tag.end + by
	moved.value = tag.value
	moved.attributes = tag.attributes
	return moved
