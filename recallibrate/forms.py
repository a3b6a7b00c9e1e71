from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    """Every form is laid out by one template."""

    form_template_name = "form.html"
