class_name Chime
extends AudioStreamPlayer
## Makes the story's few sounds out of sine waves.

const RATE := 22050
const SECONDS := 0.8
const PITCHES: Dictionary[String, float] = {
	"pan": 466.16, "bell": 880.0, "whistle": 1760.0, "goose": 311.0
}


func ring(sound: String) -> void:
	var samples := PackedByteArray()
	var count := int(RATE * SECONDS)
	samples.resize(count * 2)
	for index: int in count:
		var phase: float = TAU * PITCHES.get(sound, 440.0) * index / RATE
		var level := (sin(phase) + sin(phase * 2.76) / 3.0) * exp(-6.0 * index / count)
		samples.encode_s16(index * 2, int(level * 6000))
	var wave := AudioStreamWAV.new()
	wave.format = AudioStreamWAV.FORMAT_16_BITS
	wave.mix_rate = RATE
	wave.data = samples
	stream = wave
	play()
	await get_tree().create_timer(SECONDS).timeout
