extends RefCounted
## The game's own words, in the order of `LANGUAGES`. The story brings its own translations.
## The German and Arabic are model-made, and no translator has reviewed them.

const LANGUAGES: PackedStringArray = ["en", "de", "ar"]
const TABLE: Dictionary[String, Array] = {
	"language": ["English", "Deutsch", "العربية"],
	"save": ["Save", "Speichern", "حفظ"],
	"load": ["Load", "Laden", "تحميل"],
	"mod": ["Goose mod", "Gans-Mod", "إضافة الإوزة"],
	"saved": ["Saved.", "Gespeichert.", "تم الحفظ."],
	"no save": ["There is no save yet.", "Es gibt noch keinen Spielstand.", "لا يوجد حفظ بعد."],
	"pence": ["Pence", "Pence", "البنسات"],
	"price": ["{price} pence", "{price} Pence", "البنسات: {price}"],
	"pan": ["frying pan", "Bratpfanne", "مقلاة"],
	"eel": ["smoked eel", "Räucheraal", "ثعبان بحر مدخّن"],
	"bell": ["bell", "Glocke", "جرس"],
	"unheard": ["Take the ferry.", "Nimm die Fähre.", "اركب العبّارة."],
	"seeking": ["Find something to ring.", "Finde etwas zum Läuten.", "اعثر على شيء يُقرع."],
	"crossed": ["Letter delivered.", "Brief zugestellt.", "تم تسليم الرسالة."],
	"hint":
	[
		"Click someone, or walk up with the arrow keys and press Enter.",
		"Klicke jemanden an, oder geh mit den Pfeiltasten hin und drücke Enter.",
		"انقر على أحدهم، أو اقترب منه بمفاتيح الأسهم واضغط مفتاح الإدخال.",
	],
}


static func of(key: String, language: String) -> String:
	return TABLE[key][LANGUAGES.find(language)] if TABLE.has(key) else key
