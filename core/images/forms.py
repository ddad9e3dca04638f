from typing import Any

from django import forms


class ImageUpload(forms.FileField):
    """An optional upload. `public_images.stored` judges what it holds."""

    widget = forms.FileInput(attrs={"accept": "image/*,.heic"})

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)
