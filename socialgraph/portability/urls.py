from django.urls import path

from socialgraph.portability.archives import views as archives
from socialgraph.portability.export import views as exports
from socialgraph.portability.people import views as imports
from socialgraph.portability.roster import views as roster

urlpatterns = [
    path("settings/export", exports.exports, name="export"),
    path("settings/export/<str:name>", exports.download, name="download"),
    path("settings/make_archive", exports.make_archive, name="make_archive"),
    path("settings/archive", archives.upload, name="archives"),
    path("settings/archive/<id:import_id>", archives.detail, name="archive"),
    path("settings/archive/<id:import_id>/start", archives.start, name="start_archive"),
    path("settings/archive/<id:import_id>/discard", archives.discard, name="discard_archive"),
    path(
        "settings/archive/<id:import_id>/left_out.csv", archives.left_out, name="archive_left_out"
    ),
    path("invitations/roster", roster.upload, name="roster"),
    path("invitations/roster/<id:roster_id>", roster.preview, name="roster_preview"),
    path("settings/import", imports.upload, name="imports"),
    path("settings/import/<id:import_id>", imports.detail, name="import"),
    path("settings/import/<id:import_id>/start", imports.start, name="start_import"),
    path("settings/import/<id:import_id>/discard", imports.discard, name="discard_import"),
    path("settings/import/<id:import_id>/skipped.csv", imports.skipped, name="skipped_rows"),
]
