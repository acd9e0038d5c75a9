"""Choices among a thousand people. Django's own widgets render two templates for each choice."""

from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString


class LongSelect(forms.Select):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = format_html_join(
            "", '<option value="{}"{}>{}</option>', _choices(self, value, " selected")
        )
        own = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, own, options)


class ManyCheckboxes(forms.CheckboxSelectMultiple):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        boxes = format_html_join(
            "",
            '<div><label><input type="checkbox" name="{}" value="{}"{}> {}</label></div>',
            ((name, *choice) for choice in _choices(self, value, " checked")),
        )
        return format_html("<div{}>{}</div>", flatatt(self.build_attrs(self.attrs, attrs)), boxes)


def _choices(widget: Any, value: Any, mark: str) -> list[tuple[str, str, str]]:
    chosen = set(widget.format_value(value))
    return [(str(key), mark * (str(key) in chosen), str(label)) for key, label in widget.choices]
