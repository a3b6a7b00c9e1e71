from django.urls import include, path

from extraction.outcomes import views as outcomes
from extraction.results import desk, export
from extraction.runs import views as runs
from extraction.studies import views as studies
from extraction.synthesis import downloads
from extraction.synthesis import views as synthesis

project_patterns = [
    path("extract/", outcomes.overview, name="extract"),
    path("extract/form/", outcomes.protocol, name="protocol"),
    path("extract/entries.csv", export.entries, name="export-entries"),
    path("extract/studies.csv", export.studies, name="export-studies"),
    path("extract/outcomes/new/", outcomes.edit, name="new-outcome"),
    path("extract/outcomes/<int:outcome_id>/", outcomes.outcome, name="outcome"),
    path("extract/outcomes/<int:outcome_id>/edit/", outcomes.edit, name="edit-outcome"),
    path("extract/outcomes/<int:outcome_id>/hide/", outcomes.hide, name="hide-outcome"),
    path("extract/outcomes/<int:outcome_id>/read/", runs.read, name="read-outcome"),
    path("extract/outcomes/<int:outcome_id>/llm/", runs.ask, name="propose"),
    path("extract/outcomes/<int:outcome_id>/studies/<slug:key>/", desk.desk, name="result"),
    path("extract/trials/add/", studies.add_trials, name="add-trials"),
    path("extract/trials/<int:report_id>/", studies.change_trial, name="change-trial"),
    path("extract/studies/<slug:key>/", studies.study, name="trial"),
    path("extract/studies/<slug:key>/documents/", studies.add_articles, name="add-articles"),
    path("extract/documents/<int:article_id>/", studies.article_file, name="article-file"),
    path("extract/documents/<int:article_id>/remove/", studies.remove_article, name="remove-article"),
    path("synthesis/", synthesis.overview, name="synthesis"),
    path("synthesis/bias.<slug:extension>", downloads.bias, name="bias-figure"),
    path("synthesis/<int:outcome_id>/", synthesis.analysis, name="analysis"),
    path("synthesis/<int:outcome_id>/keep/", synthesis.keep, name="keep-analysis"),
    path("synthesis/<int:outcome_id>/<slug:name>.<slug:extension>", downloads.download, name="analysis-file"),
]

urlpatterns = [path("projects/<int:project_id>/", include(project_patterns))]
