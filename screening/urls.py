from django.urls import include, path

from screening import figures
from screening.ai import endpoints
from screening.ai import views as ai
from screening.archive import views as archive
from screening.confidence import views as confidence
from screening.conflicts import views as conflicts
from screening.duplicates import views as duplicates
from screening.jobs import overview
from screening.jobs import views as jobs
from screening.pilot import views as pilot
from screening.projects import team
from screening.projects import views as projects
from screening.queue import lanes
from screening.queue import views as queue
from screening.recall import actions
from screening.recall import views as recall
from screening.records import bulk_views, tag_views
from screening.records import views as records
from screening.reports import views as reports
from screening.texts import desk, file_views, llm_views
from screening.texts import views as texts
from screening.trail import views as trail
from screening.uploads import views as uploads

project_patterns = [
    path("", projects.home, name="project"),
    path("criteria/", projects.criteria, name="criteria"),
    path("manage/", projects.manage, name="manage"),
    path("archive/", archive.archive, name="archive"),
    path("archive.zip", archive.download, name="download-archive"),
    path("team/", team.team, name="team"),
    path("team/modes/", team.choose_modes, name="choose-modes"),
    path("team/invite/", team.invite, name="invite"),
    path("team/invitations/<int:invitation_id>/revoke/", team.revoke, name="revoke"),
    path("team/<int:member_id>/", team.change_member, name="change-member"),
    path("import/", uploads.uploads, name="uploads"),
    path("import/add/", uploads.add, name="add-uploads"),
    path("import/<int:upload_id>/withdraw/", uploads.withdraw, name="withdraw"),
    path("import/<int:upload_id>/", uploads.upload, name="upload"),
    path("import/<int:upload_id>/columns/", uploads.choose_columns, name="choose-columns"),
    path("import/<int:upload_id>/decisions/", uploads.bring, name="bring"),
    path("import/duplicates/", duplicates.pairs, name="pairs"),
    path("import/duplicates/<int:pair_id>/", duplicates.judge, name="judge"),
    path("records/<int:record_id>/duplicate/", duplicates.flag, name="flag"),
    path("ai/", ai.overview, name="ai"),
    path("ai/start/", ai.start, name="start-run"),
    path("ai/plan/", ai.plan, name="plan-run"),
    path("ai/steer/", ai.steer, name="steer-run"),
    path("ai/pilot/", pilot.pilot, name="pilot"),
    path("ai/confidence/", confidence.confidence, name="confidence"),
    path("ai/confidence/read/", confidence.choose_ratings, name="choose-ratings"),
    path("screen/", queue.screen, name="screen"),
    path("screen/refill/", queue.refill, name="refill"),
    path("screen/decide/", queue.decide, name="decide"),
    path("screen/undo/", queue.undo, name="undo"),
    path("queue/", lanes.lanes, name="lanes"),
    path("queue/pass-on/", actions.pass_on, name="pass-on"),
    path("queue/take-back/", actions.take_back, name="take-back"),
    path("conflicts/", conflicts.conflicts, name="conflicts"),
    path("recall/", recall.recall, name="recall"),
    path("recall/preview/", recall.preview, name="preview"),
    path("recall/target/", actions.apply_target, name="apply-target"),
    path("recall/evidence/", actions.choose_evidence, name="choose-evidence"),
    path("recall/sample/", actions.order_sample, name="order-sample"),
    path("recall/borrow/<int:lender_id>/", actions.borrow, name="borrow"),
    path("recall/finish/", actions.finish, name="finish"),
    path("recall/reopen/", actions.reopen, name="reopen"),
    path("texts/", texts.texts, name="texts"),
    path("texts/next/", desk.next_text, name="next-text"),
    path("texts/undo/", desk.undo, name="undo-text"),
    path("texts/<int:record_id>/", desk.text, name="text"),
    path("texts/<int:record_id>/study/", texts.study, name="study"),
    path("texts/llm/", llm_views.assess, name="assess"),
    path("texts/files/add/", file_views.add, name="add-texts"),
    path("texts/files/match/", file_views.match_again, name="match-again"),
    path("texts/files/<int:text_id>/", file_views.download, name="text-file"),
    path("texts/files/<int:text_id>/match/", file_views.match, name="match-text"),
    path("texts/files/<int:text_id>/remove/", file_views.remove, name="remove-text"),
    path("figures/<slug:name>.<slug:extension>", figures.figure, name="figure"),
    path("records/", records.records, name="records"),
    path("records/<int:record_id>/", records.record, name="record"),
    path("records/export.<slug:extension>", records.download, name="export"),
    path("records/bulk/", bulk_views.bulks, name="bulks"),
    path("records/bulk/apply/", bulk_views.apply, name="apply-bulk"),
    path("records/bulk/<int:bulk_id>/undo/", bulk_views.undo, name="undo-bulk"),
    path("records/tags/", tag_views.tags, name="tags"),
    path("records/tags/<int:tag_id>/", tag_views.change, name="change-tag"),
    path("records/<int:record_id>/tags/<int:tag_id>/", tag_views.toggle, name="toggle-tag"),
    path("report/", reports.show, name="report"),
    path("report/report.docx", reports.word, name="report-word"),
    path("report/flow.<slug:extension>", reports.diagram, name="flow-diagram"),
    path("trail/", trail.trail, name="trail"),
    path("trail/trail.csv", trail.download, name="export-trail"),
    path("jobs/<int:job_id>/retry/", jobs.retry, name="retry-job"),
]

urlpatterns = [
    path("", projects.projects, name="projects"),
    path("projects/new/", projects.new_project, name="new-project"),
    path("projects/import/", archive.arrivals, name="arrivals"),
    path("projects/<int:project_id>/", include(project_patterns)),
    path("join/<str:token>/", team.join, name="join"),
    path("", include("screening.accounts.urls")),
    path("jobs/", overview.overview, name="jobs"),
    path("jobs/<int:job_id>/retry/", overview.retry, name="retry-any-job"),
    path("endpoints/", endpoints.endpoints, name="endpoints"),
    path("endpoints/new/", endpoints.edit, name="new-endpoint"),
    path("endpoints/<int:endpoint_id>/", endpoints.edit, name="edit-endpoint"),
    path("endpoints/<int:endpoint_id>/test/", endpoints.test, name="test-endpoint"),
    path("endpoints/<int:endpoint_id>/remove/", endpoints.remove, name="remove-endpoint"),
]
