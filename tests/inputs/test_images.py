import struct
import sys
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from audit.inputs.images import BadImage, load_image
from tests.rendering.scenes import saved

RED = (255, 0, 0)


def marked():
    """40 wide and 20 high, white, with a red top-left quarter."""
    image = Image.new("RGB", (40, 20), "white")
    image.paste(RED, (0, 0, 20, 10))
    return image


def png_header(width, height):
    """A PNG that claims this size and holds no pixels, so that decoding it would fail."""
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT"]
    packed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(packed)


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "gif", "bmp", "tif", "avif", "heic"])
def test_formats(suffix, tmp_path):
    if suffix == "heic":
        pytest.importorskip("pillow_heif").register_heif_opener()
    image = load_image(saved(marked(), tmp_path / f"盤面.{suffix}"))
    assert (image.mode, image.size) == ("RGB", (40, 20))
    assert image.getpixel((5, 3)) == pytest.approx(RED, abs=12)


def test_a_sideways_photo_is_turned_upright_and_loses_its_metadata(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "a phone"
    image = load_image(saved(marked().rotate(90, expand=True), tmp_path / "photo.jpg", exif=exif))
    assert image.size == (40, 20)
    assert image.getpixel((5, 3)) == pytest.approx(RED, abs=12)
    assert not image.info
    assert not image.getexif()


@pytest.mark.parametrize(("ink", "page"), [((0, 0, 0), (255, 255, 255)), ((255, 255, 255), (0, 0, 0))])
def test_transparency_becomes_a_page_on_which_the_ink_shows(ink, page, tmp_path):
    clear = Image.new("RGBA", (8, 8), (*ink, 0))
    clear.putpixel((0, 0), (*ink, 255))
    image = load_image(saved(clear, tmp_path / "clear.png"))
    assert (image.getpixel((0, 0)), image.getpixel((4, 4))) == (ink, page)


def test_sixteen_bit_grey_is_scaled_and_not_clipped(tmp_path):
    deep = Image.fromarray(np.array([[0, 16384, 65535]], np.uint16))
    assert np.asarray(load_image(saved(deep, tmp_path / "deep.png")))[0, :, 0] == pytest.approx(
        [0, 64, 255], abs=1
    )


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"1 2 3/4 5 6/7 8 0", "not an image"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n%%EndComments\n", "not an image"),
        (png_header(8700, 5800), "damaged or cut off"),  # 50 megapixels are within the limit
        (png_header(9000, 9000), "larger than 80 megapixels"),
        (png_header(60_000, 60_000), "larger than 80 megapixels"),
    ],
    ids=["empty", "text", "postscript", "cut off", "too large", "far too large"],
)
def test_a_bad_file_is_refused_with_its_cause(content, cause, tmp_path):
    (tmp_path / "shot.png").write_bytes(content)
    with pytest.raises(BadImage, match=cause):
        load_image(tmp_path / "shot.png")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(BadImage, match="could not be opened"):
        load_image(tmp_path / "gone.png")


def test_heic_without_its_package_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    (tmp_path / "photo.heic").write_bytes(b"\0\0\0\x18ftypheic" + bytes(20))
    with pytest.raises(BadImage, match="pip install pillow-heif"):
        load_image(tmp_path / "photo.heic")
