"""The renderer, which draws shadows, lit meshes in fog, the background, and a blur for glass."""

from collections.abc import Sequence
from pathlib import Path

from OpenGL import GL
from pyglm import glm

from playhall_client.gl.batch import Atmosphere, Batch, Material
from playhall_client.gl.buffers import Buffers
from playhall_client.gl.camera import Lens
from playhall_client.gl.program import SHADERS, Program, Uniforms
from playhall_client.gl.quality import Quality
from playhall_client.gl.targets import Size, Target, Texture, load_texture

_BLUR_HEIGHT = 110
"""The blurred copy has this many rows at any window size, so that glass always looks the same."""
_SOFTWARE_RENDERERS = (b"llvmpipe", b"softpipe", b"swiftshader", b"basic render")
_PICTURE_UNIT, _SHADOW_UNIT = 0, 1
"""The texture units. The first is the active one, and is what a sampler reads by default."""


class Stage:
    """The 3D renderer. If nothing in a scene has changed, it is not drawn again."""

    def __init__(self) -> None:
        self.software = any(
            n in GL.glGetString(GL.GL_RENDERER).lower() for n in _SOFTWARE_RENDERERS
        )
        """Whether OpenGL runs on the CPU, so that a scene may want to draw less."""
        self._format: tuple[Size, Quality] | None = None
        self._targets: list[Target] = []
        self._buffers: dict[Batch, Buffers] = {}
        self._textures: dict[Path, Texture] = {}
        self._programs: dict[tuple[Material, bool], Program] = {}
        self._batch_programs: dict[Batch, tuple[Material, Program]] = {}
        """Each batch's program, because a material is slow to hash."""
        self._uniforms: tuple[Uniforms, Uniforms] = ({}, {})
        """Those of the camera, and those of the atmosphere."""
        self._air: Atmosphere | None = None
        self._light = glm.mat4()
        self._last_scene: object = None
        self._last_shadows: object = None
        self._empty_vertex_array = GL.glGenVertexArrays(1)
        screen, air = [SHADERS / "screen.vert"], SHADERS / "air.glsl"
        self._background = Program(screen, [air, SHADERS / "background.frag"])
        self._blur = Program(screen, [SHADERS / "blur.frag"])
        self._depth = Program([SHADERS / "mesh.vert"], [SHADERS / "depth.frag"], {"BILLBOARD": 0})

    @property
    def blurred(self) -> int:
        """The texture with the blurred scene, which glass panels show. Its v runs upward."""
        return self._blurred.texture

    def texture(self, picture: Path) -> Texture:
        if picture not in self._textures:
            self._textures[picture] = load_texture(picture)
        return self._textures[picture]

    def begin(self, size: Size, quality: Quality) -> None:
        """Start a frame of this size in pixels. Then call `draw` once, and then `present`."""
        if self._format == (size, quality):
            return
        self._format, self.quality, self._window = (size, quality), quality, size
        size = (round(size[0] * quality.resolution), round(size[1] * quality.resolution))
        self._last_scene = self._last_shadows = self._air = None
        self._batch_programs.clear()
        for target in self._targets:
            target.free()
        small = (_BLUR_HEIGHT * size[0] // max(1, size[1]), _BLUR_HEIGHT)
        self._picture = self._canvas = Target(size).with_colour().with_depth()
        self._blurred, self._half_blurred = Target(small).with_colour(), Target(small).with_colour()
        self._shadows = Target((quality.shadow_size,) * 2).as_shadow_map()
        self._targets = [self._picture, self._blurred, self._half_blurred, self._shadows]
        if quality.samples:
            self._canvas = Target(size).with_depth(quality.samples)
            self._targets.append(self._canvas)

    def draw(self, lens: Lens, air: Atmosphere, batches: Sequence[Batch]) -> None:
        """Draw the frame's 3D picture, which fills the window behind everything that is 2D.

        Call it once in each frame. A batch is uploaded only when it has changed, and is freed when
        it is left out.
        """
        changed = self._upload(batches)
        batches = [batch for batch in batches if batch.instances or batch.packed]
        drawn = (lens.matrix, air, [(batch, dict(batch.uniforms)) for batch in batches])
        if drawn == self._last_scene and not changed:
            return
        self._last_scene = drawn
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glDepthFunc(GL.GL_LEQUAL)
        GL.glDisable(GL.GL_BLEND)
        self._update_uniforms(lens, air)
        casters = [batch for batch in batches if batch.material.casts_shadow]
        if (self._light, casters) != self._last_shadows or not changed.isdisjoint(casters):
            self._last_shadows = (self._light, casters)
            self._cast_shadows(casters)
        self._draw_meshes(batches)
        if self._canvas is not self._picture:
            self._canvas.copy_to(self._picture.handle)
        if self.quality.blur:
            self._make_blurred_copy()

    def present(self) -> None:
        """Copy the scene to the window, ready for the panels to be drawn over it."""
        self._picture.copy_to(0, self._window)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)

    def _upload(self, batches: Sequence[Batch]) -> set[Batch]:
        """Upload the batches that have changed and return them. Free those no longer drawn."""
        for batch in self._buffers.keys() - set(batches):
            self._buffers.pop(batch).free()
            self._batch_programs.pop(batch, None)
        for batch in batches:
            if batch not in self._buffers:
                self._buffers[batch] = Buffers(batch)
        return {batch for batch in batches if self._buffers[batch].update(batch)}

    def _cast_shadows(self, casters: Sequence[Batch]) -> None:
        self._shadows.bind()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glEnable(GL.GL_CULL_FACE)
        GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glPolygonOffset(3, 8)  # This stops a lit face from shadowing itself in stripes.
        self._depth.use(own={"camera": self._light})
        for batch in casters:
            self._buffers[batch].draw()
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)

    def _draw_meshes(self, batches: Sequence[Batch]) -> None:
        self._canvas.bind()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glActiveTexture(GL.GL_TEXTURE0 + _SHADOW_UNIT)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._shadows.texture)
        GL.glActiveTexture(GL.GL_TEXTURE0 + _PICTURE_UNIT)
        GL.glEnable(GL.GL_CULL_FACE)
        for batch in batches:
            if batch.material.blend == "solid":
                self._draw_batch(batch)
        GL.glDisable(GL.GL_CULL_FACE)
        GL.glDepthMask(False)
        # The background comes after the solids, so that only its visible pixels are shaded.
        self._background.use(self._uniforms)
        self._draw_fullscreen()
        GL.glEnable(GL.GL_BLEND)
        blend = "solid"
        for batch in batches:
            if batch.material.blend != "solid":
                if batch.material.blend != blend:
                    blend = batch.material.blend
                    under = GL.GL_ONE if blend == "glow" else GL.GL_ONE_MINUS_SRC_ALPHA
                    GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, under, GL.GL_ZERO, GL.GL_ONE)
                self._draw_batch(batch)
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_BLEND)
        GL.glDisable(GL.GL_DEPTH_TEST)

    def _draw_batch(self, batch: Batch) -> None:
        material, known = batch.material, self._batch_programs.get(batch)
        if not known or known[0] is not material:
            known = self._batch_programs[batch] = material, self._program(material)
        if material.picture:
            GL.glBindTexture(GL.GL_TEXTURE_2D, self.texture(material.picture).handle)
        known[1].use(self._uniforms, batch.uniforms)
        self._buffers[batch].draw()

    def _program(self, material: Material) -> Program:
        key = (material, self.quality.soft_shadows)
        if key not in self._programs:
            surface = material.surface or SHADERS / "plain.glsl"
            self._programs[key] = Program(
                [SHADERS / "mesh.vert"],
                [SHADERS / "air.glsl", SHADERS / "mesh.frag", surface],
                {
                    "LIT": material.lit,
                    "GLOSSY": material.gloss > 0,
                    "SOLID": material.blend == "solid",
                    "BILLBOARD": material.billboard,
                    "PICTURE": material.picture is not None,
                    "SOFT_SHADOWS": self.quality.soft_shadows,
                },
            )
            self._programs[key].use(own={"gloss": float(material.gloss)})
        return self._programs[key]

    def _update_uniforms(self, lens: Lens, air: Atmosphere) -> None:
        """Replace only a mapping that has changed, so that the programs can skip the other."""
        camera, atmosphere = self._uniforms
        if lens.matrix != camera.get("camera"):
            camera = {"camera": lens.matrix, "view": lens.view, "eye": tuple(lens.eye)}
            self._uniforms = camera, atmosphere
        if air is not self._air:
            self._air, self._light = air, _sun_matrix(air)
            self._uniforms = camera, self._atmosphere_uniforms(air)

    def _atmosphere_uniforms(self, air: Atmosphere) -> Uniforms:
        return {
            "light": self._light,
            "window": self._canvas.size,
            "picture": _PICTURE_UNIT,
            "shadows": _SHADOW_UNIT,
            "fog": air.fog[:3],
            "zenith": air.zenith[:3],
            "haze": (air.fog_start, air.fog_density, air.vignette),
            "sun": air.sun[:3],
            "sun_direction": tuple(glm.normalize(glm.vec3(air.sun_direction))),
            "sky": air.sky[:3],
            "ground": air.ground[:3],
            "rim": air.rim[:3],
        }

    def _make_blurred_copy(self) -> None:
        across, down = (1 / length for length in self._blurred.size)
        passes = (
            (self._picture, self._blurred, (across / 3, down / 3)),
            (self._blurred, self._half_blurred, (across, 0.0)),
            (self._half_blurred, self._blurred, (0.0, down)),
        )
        for source, target, stride in passes:
            target.bind()
            GL.glBindTexture(GL.GL_TEXTURE_2D, source.texture)
            self._blur.use(own={"stride": stride})
            self._draw_fullscreen()

    def _draw_fullscreen(self) -> None:
        GL.glBindVertexArray(self._empty_vertex_array)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)


def _sun_matrix(air: Atmosphere) -> glm.mat4:
    r = air.shadow_radius
    view = glm.lookAt(glm.normalize(glm.vec3(air.sun_direction)), glm.vec3(0), glm.vec3(0, 0, -1))
    return glm.mat4(glm.ortho(-r, r, -r, r, -2 * r, 2 * r) * view)
