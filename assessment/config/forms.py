"""One look for every form: `{{ form }}` renders it."""

from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    field_template_name = "parts/field.html"
