shader_type canvas_item;
// A band of drifting fog, thickest along the middle of its rectangle.

uniform sampler2D wisps : repeat_enable;
uniform float drift = 0.01;

void fragment() {
	float near = texture(wisps, vec2(UV.x + TIME * drift, UV.y * 0.9)).r;
	float far = texture(wisps, vec2(UV.x * 0.6 - TIME * drift * 0.6, UV.y * 0.5 + 0.3)).r;
	COLOR.a *= smoothstep(0.2, 0.75, (near + far) / 2.0) * pow(max(sin(UV.y * PI), 0.0), 2.0);
}
