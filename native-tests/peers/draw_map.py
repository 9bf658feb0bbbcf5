"""Writes fixtures/map.png: white, black, grey, blue and transparent white. Needs Pillow."""

from pathlib import Path

from PIL import Image

image = Image.new("RGBA", (5, 1))
image.putdata([(255, 255, 255, 255), (0, 0, 0, 255), (205, 205, 205, 255), (0, 0, 255, 255), (255, 255, 255, 0)])
image.save(Path(__file__).parent.parent / "fixtures/map.png")
